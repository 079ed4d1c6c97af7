// The lock page. The host serves it as index.html and 404.html, and the worker for what it cannot open.
const RETRY_MILLISECONDS = 3000;
const form = document.querySelector("form");
const given = document.documentElement.dataset;

function show(problem) {
  showOnly(document, problem);
  form.hidden = !["locked", "wrong", "rekeyed"].includes(problem) && !form.passphrase.value;
  document.querySelector("main").hidden = false;
  form.passphrase.select();
  form.passphrase.focus();
}

/** As a 404 page this may stand at any depth, and it holds no address, which could name the world. */
async function findRoot() {
  const steps = location.pathname.replace(/\/(index\.html)?$/, "").split("/");
  for (; steps.length; steps.pop()) {
    const folder = `${steps.join("/")}/`;
    const response = await fetch(`${location.origin}${folder}agentic-lock.json`, { cache: "no-store" }).catch(() => null);
    if (response?.ok && !response.headers.get("Content-Type")?.includes("html")) return folder;
  }
  return null;
}

async function startWorker(root) {
  const registration = await navigator.serviceWorker.register(`${root}worker.js`);
  // Not `ready`, which may give the worker of a site around this one.
  const worker = registration.active ?? registration.waiting ?? registration.installing;
  while (worker.state !== "activated") {
    if (worker.state === "redundant") throw new Error("The worker did not start.");
    await new Promise((resolve) => (worker.onstatechange = resolve));
  }
  return registration;
}

function enter(root) {
  history.replaceState(null, "", linkedAddress(root) ?? (location.pathname.startsWith(root) ? location.href : root));
  location.reload();
}

async function start() {
  if (location.protocol === "file:" || !isSecureContext) return show("insecure");
  const root = given.root ?? (await findRoot());
  if (!root) return show("damaged");
  document.querySelector("a").href = root;
  if (given.problem && given.problem !== "locked" && given.problem !== "rekeyed") return show(given.problem);
  const registration = await startWorker(root);
  const send = async (message) => {
    const { problem } = await ask(registration.active, root, { opens: true, ...message });
    return problem === "gone" ? "damaged" : problem;
  };

  form.onsubmit = async (event) => {
    event.preventDefault();
    const button = form.querySelector("button");
    button.disabled = true;
    showOnly(document, "working");
    const problem = await send({ passphrase: form.passphrase.value, remember: form.remember.checked });
    button.disabled = !problem;
    if (problem) show(problem);
    else enter(root);
  };
  form.visible.onchange = () => (form.passphrase.type = form.visible.checked ? "text" : "password");

  const problem = await send({});
  if (problem) return show(problem);
  // Where the browser goes round the worker, this page would load itself for ever.
  const name = "agentic-lock retries";
  const recent = JSON.parse(sessionStorage[name] ?? "[]").filter((time) => Date.now() - time < RETRY_MILLISECONDS);
  sessionStorage[name] = JSON.stringify([...recent, Date.now()]);
  return recent.length > 2 ? show("unsupported") : enter(root);
}

start().catch(() => show("unsupported"));
