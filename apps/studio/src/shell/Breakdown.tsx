/** Takes the studio's place when it cannot go on. */
export function Breakdown({ message }: { message: string }) {
  return (
    <div className="empty breakdown" role="alert">
      <h1>The studio has stopped</h1>
      <p>{message}</p>
      <p>Edits that were not saved yet are kept in this browser.</p>
      <button type="button" className="button primary" onClick={() => location.reload()}>
        Reload
      </button>
    </div>
  );
}
