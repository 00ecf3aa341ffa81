import "@fontsource-variable/inter";
import "@mantine/core/styles.layer.css";
import "@mantine/notifications/styles.layer.css";
import "./app/theme.css";
import "./common/common.css";
import "./app/shell.css";
import "./i18n/setup.js";
import { createRoot } from "react-dom/client";
import { App } from "./app/app.js";

createRoot(document.getElementById("root")!).render(<App />);
