import { expose } from "comlink";
import { forecast } from "../../project/forecast.ts";

expose(forecast);
