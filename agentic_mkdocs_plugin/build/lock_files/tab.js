// What the lock page and the bar of an open page share: they talk to the worker, and keep the tab's token.
const tokenName = (root) => `agentic-lock ${root}`;

/** The worker's reply. Unless the site is remembered, its token lets this tab open it again. */
async function ask(worker, root, message) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ token: sessionStorage[tokenName(root)], ...message }, [port2]);
  const reply = await new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
  if (reply.token) sessionStorage[tokenName(root)] = reply.token;
  return reply;
}

/** The address that a link of the form ROOT#/PATH stands for. No host is told what follows `#`. */
function linkedAddress(root) {
  const isAtRoot = [root, `${root}index.html`, root.slice(0, -1)].includes(location.pathname);
  return isAtRoot && location.hash.startsWith("#/") ? location.origin + root + location.hash.slice(2) : null;
}

function showOnly(parent, name) {
  for (const message of parent.querySelectorAll("[data-message]")) message.hidden = message.dataset.message !== name;
}
