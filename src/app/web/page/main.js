// The analysis board. The user's acts go to the `Session`, whose views go to the `Display` and to
// the `Thinker`, whose findings go back to the session. The rules are all in `src/study`.

/** @import { Act } from "./view.js" */
import { connectControls } from "./controls.js";
import { connectDialogs } from "./dialogs.js";
import { Explorer } from "./explorer.js";
import { remember, remembered } from "./history.js";
import { connectLibrary } from "./library.js";
import { moveEarlierGames } from "./migration.js";
import { clearNotices, complain } from "./notices.js";
import { connectOpening, followAddress } from "./opening.js";
import { PuzzleDialog } from "./puzzles.js";
import { Session } from "./session.js";
import { connectSetup } from "./setup.js";
import { byId } from "./shared/dom.js";
import { connectSharing } from "./sharing.js";
import { Thinker } from "./thinker.js";
import { Display } from "./view.js";

/** The agenda while the puzzles have the engine. */
const AT_REST = { key: "at rest", questions: [] };

/** @type {Act} */
const actQuietly = (wish) => void session.send(wish).catch(complain);

/** @type {Act} */
function act(wish) {
  clearNotices();
  actQuietly(wish);
}

function think() {
  if (session.view) thinker.follow(session.game.id, puzzles.isOpen ? AT_REST : session.view.agenda, display.wantsScores);
}

/** Takes up an interrupted agenda, or else analyses with no limit of time. */
function goOn() {
  if (!session.view) return;
  const { agenda, position } = session.view;
  thinker.ask(display.state === "interrupted" ? agenda.questions : [{ type: "analyse", position, seconds: null }]);
}

const display = new Display(act, actQuietly);
const session = new Session((view) => {
  display.show(view, session);
  explorer.follow();
  think();
});
const explorer = new Explorer(session, act);
display.onScores = (lines) => explorer.showScores(lines);
const puzzles = new PuzzleDialog(session, explorer, think);
const thinker = new Thinker({
  onScores: (analysis) => display.showAnalysis(analysis),
  onFinding(finding) {
    const { id } = session.game;
    actQuietly(() => (id === session.game.id ? { type: "learn", finding } : undefined));
  },
  onState: (state) => display.showState(state),
  onError: complain,
});

connectDialogs();
connectControls(session, act);
connectLibrary(session);
connectOpening(session);
connectSetup(session);
connectSharing(session);
const scoresSwitch = byId("show-scores", HTMLInputElement);
scoresSwitch.checked = remembered().hidesScores !== true;
scoresSwitch.addEventListener("change", () => {
  remember({ hidesScores: !scoresSwitch.checked });
  think();
});
byId("go-on").addEventListener("click", goOn);
// One native engine serves all tabs, and the one in front should have it.
addEventListener("focus", () => display.state === "interrupted" && goOn());
const moving = session.holdUntil(moveEarlierGames());
followAddress(session).catch(complain).then(() => moving).then((report) => report());
