import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** Starts the browser that CHROMIUM names, or else the one on the PATH. */
export function launchChromium() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("there is no chromium on the PATH; install it, or set CHROMIUM to a browser's path");
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}
