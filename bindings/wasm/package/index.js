export { Engine } from "./engine.js";
export { Game } from "./game.js";
