// The interfaces of the two devices that have types of their own.

export const cameraLidl = `
/// Grey levels from 0 for black to 255, in rows from the top.
struct picture { width: u16; height: u16; pixels: vector<u8>; }

service camera {
    capture() -> picture;
}
`;

export const panelLidl = `
struct panel_value { label: string; text: string; }
struct panel_series { label: string; points: vector<f32>; }
struct panel_contents {
    values: vector<panel_value>;
    series: vector<panel_series>;
    buttons: vector<string>;
}

/// A label gets its line, its curve or its button when it is first used.
service panel {
    show(label: string, text: string) -> bool;
    show_number(label: string, value: f64) -> bool;
    plot(label: string, value: f32) -> bool;
    show_picture(width: u16, height: u16, pixels: span<u8>) -> bool;
    wait_for_click(label: string) -> bool;
    /// Leaves the buttons.
    clear() -> bool;

    // What a person at the panel does.
    click(label: string) -> bool;
    text(label: string) -> string;
    contents() -> panel_contents;
}
`;
