interface Props {
  legend: string;
  options: { name: string; detail?: string }[];
  chosen: string[];
  onTick(name: string, isTicked: boolean): void;
}

export function Ticks({ legend, options, chosen, onTick }: Props) {
  return (
    <fieldset className="ticks">
      <legend>{legend}</legend>
      {options.map(({ name, detail }) => (
        <label key={name} className="row">
          <input
            type="checkbox"
            checked={chosen.includes(name)}
            onChange={({ target }) => onTick(name, target.checked)}
          />
          <span className="clipped">{name}</span> <span className="caption clipped">{detail}</span>
        </label>
      ))}
    </fieldset>
  );
}
