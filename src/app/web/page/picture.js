// The board as a PNG file, which chats and documents take more readily than the study's SVG.

/** @import { Session } from "./session.js" */
import { complain } from "./notices.js";
import { byId, html } from "./shared/dom.js";
import { download } from "./sharing.js";

const PICTURE_WIDTH = 900;

/**
 * @param {string} svg
 * @returns {Promise<Blob>}
 */
async function asPng(svg) {
  const image = html("img", { src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = html("canvas", { width: PICTURE_WIDTH, height: Math.round((PICTURE_WIDTH * image.naturalHeight) / image.naturalWidth) });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve, reject) => canvas.toBlob((png) => (png ? resolve(png) : reject(new Error("The browser cannot make a picture.")))));
}

/** @param {Session} session */
export function connectPicture(session) {
  byId("download-picture").addEventListener("click", () => {
    const isNumbered = byId("format", HTMLSelectElement).value === "numbered_picture";
    session.write(isNumbered ? "numbered_picture" : "picture")
      .then(async ({ text }) => download(isNumbered ? "game.png" : "position.png", await asPng(text)))
      .catch(complain);
  });
}
