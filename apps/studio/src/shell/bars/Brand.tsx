export function Brand() {
  return (
    <a className="brand" href="/home" title="All projects and examples">
      <img src="/icon.svg" alt="" width="22" height="22" />
      <h1>Ambience Studio</h1>
    </a>
  );
}
