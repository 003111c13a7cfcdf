/** Works out a fact once for each object, which must never change, such as a type or a plan. */
export function memoize<Key extends object, Result>(compute: (key: Key) => Result) {
  const known = new WeakMap<Key, Result>();
  return (key: Key): Result => {
    const result = known.get(key) ?? compute(key);
    known.set(key, result);
    return result;
  };
}
