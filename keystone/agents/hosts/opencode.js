// Passes OpenCode's events to `keystone hook opencode`. `keystone install` maintains this file.
import { execFile } from "node:child_process";

const TIMEOUT_MS = 60_000;

export const Keystone = async ({ directory, client }) => {
  // Whatever goes wrong, a missing keystone included, the answer is empty and the agent goes on.
  const ask = (event, session, fields = {}) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: TIMEOUT_MS };
      const child = execFile("keystone", ["hook", "opencode", event], options, (_, stdout) => {
        try {
          resolve(JSON.parse(stdout));
        } catch {
          resolve({});
        }
      });
      child.stdin?.on("error", () => {});
      child.stdin?.end(JSON.stringify({ session_id: session, cwd: directory, ...fields }));
    });

  const starts = new Map();
  const start = (session) => {
    if (!starts.has(session)) starts.set(session, ask("start", session));
    return starts.get(session);
  };
  const aborted = new Set();

  return {
    "experimental.chat.system.transform": async (input, output) => {
      const context = (await start(input?.sessionID)).hookSpecificOutput?.additionalContext;
      if (context) output.system.push(context);
    },

    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      await start(sessionID);
      const answer = await ask("pre-tool", sessionID, { tool_name: tool, tool_input: args });
      const reason = answer.hookSpecificOutput?.permissionDecisionReason;
      if (reason) throw new Error(reason);
    },

    event: async ({ event: { type, properties } }) => {
      const id = properties?.sessionID ?? properties?.info?.id;
      if (type === "session.created") await start(id);
      if (type === "session.error") aborted.add(id);
      if (type !== "session.idle" || aborted.delete(id)) return;
      const { reason } = await ask("stop", id);
      if (reason) {
        await client.session.prompt({ path: { id }, body: { parts: [{ type: "text", text: reason }] } });
      }
    },
  };
};
