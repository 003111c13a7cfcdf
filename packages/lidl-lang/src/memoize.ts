/** Types share subtrees and never change, so a fact about one is worked out once. */
export function memoize<Key extends object, Result>(compute: (key: Key) => Result) {
  const known = new WeakMap<Key, Result>();
  return (key: Key): Result => {
    const result = known.get(key) ?? compute(key);
    known.set(key, result);
    return result;
  };
}
