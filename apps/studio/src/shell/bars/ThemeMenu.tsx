import { Moon, Sun } from "lucide-react";
import { IconButton } from "../../controls/IconButton.tsx";
import { Menu, MenuChoices } from "../../controls/Menu.tsx";
import { chooseTheme, useTheme } from "../theme.ts";

export function ThemeMenu() {
  const { choice, theme } = useTheme();
  return (
    <Menu trigger={<IconButton icon={theme === "dark" ? Moon : Sun} label="Theme" />} align="end">
      <MenuChoices
        value={choice}
        choices={[
          ["system", "Follow the system"],
          ["light", "Light"],
          ["dark", "Dark"],
        ]}
        onChoose={chooseTheme}
      />
    </Menu>
  );
}
