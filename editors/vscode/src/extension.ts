// Starts `ctf2 lsp` once a file of CTF metadata is open.

import { commands, type ExtensionContext, type TextDocument, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const OWN_LANGUAGES = ["tsdl", "ctf2"];

let client: LanguageClient | undefined;
/** Starts and stops take turns, so that two servers never run. */
let lastTurn = Promise.resolve();

export function activate(context: ExtensionContext): void {
  // The project file, and the files that it may join to an open one.
  const watcher = workspace.createFileSystemWatcher("**/{ctf2.toml,metadata,*.tsdl,*.ctf2,*.json}");
  let isWanted = false;

  const restart = () => {
    isWanted = true;
    lastTurn = lastTurn.then(async () => {
      await deactivate();
      const command = workspace.getConfiguration("ctf2").get<string>("path") || "ctf2";
      client = new LanguageClient("ctf2", "ctf2", { command, args: ["lsp"] }, {
        documentSelector: [...OWN_LANGUAGES, "json"].flatMap((language) =>
          ["file", "untitled"].map((scheme) => ({ language, scheme })),
        ),
        synchronize: { fileEvents: watcher },
      });
      await client.start().catch(() => void offerSetting(command));
    });
  };
  const startFor = (document: TextDocument) => {
    if (!isWanted && isMetadata(document)) restart();
  };

  context.subscriptions.push(
    watcher,
    commands.registerCommand("ctf2.restart", restart),
    workspace.onDidOpenTextDocument(startFor),
    workspace.onDidSaveTextDocument(startFor),
    workspace.onDidChangeConfiguration((change) => {
      if (isWanted && change.affectsConfiguration("ctf2.path")) restart();
    }),
  );
  workspace.textDocuments.forEach(startFor);
}

export async function deactivate(): Promise<void> {
  // A client whose server never started refuses to stop, and has nothing to stop.
  await client?.dispose().catch(() => undefined);
  client = undefined;
}

/** Most JSON has nothing to do with CTF, and should start no server. */
function isMetadata(document: TextDocument): boolean {
  return (
    OWN_LANGUAGES.includes(document.languageId) ||
    (document.languageId === "json" && /"(preamble|CTF 2|event-record-class)"/.test(document.getText()))
  );
}

async function offerSetting(command: string): Promise<void> {
  const message = `Cannot run "${command} lsp". Install ctf2, or say where it is.`;
  if (await window.showErrorMessage(message, "Set the Path")) {
    await commands.executeCommand("workbench.action.openSettings", "ctf2.path");
  }
}
