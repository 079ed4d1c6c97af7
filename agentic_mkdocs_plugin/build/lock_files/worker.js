// The service worker of a locked site: it answers each address of its scope with a decrypted file.
// build/lock.py writes the files that it reads. A failure is thrown as the name of a message of the pages.
const ROOT = new URL(registration.scope);
const LOCK_FILE = "agentic-lock.json";
const NONCE_BYTES = 12;
const ANSWER_MILLISECONDS = 500;
const { subtle } = crypto;

const utf8 = (text) => new TextEncoder().encode(text);
const textOf = (bytes) => new TextDecoder().decode(bytes);
const toBase64 = (bytes) => btoa(String.fromCharCode(...new Uint8Array(bytes)));
const fromBase64 = (text) => Uint8Array.from(atob(text), (char) => char.charCodeAt(0));
const random = (length) => crypto.getRandomValues(new Uint8Array(length));
const aesKey = (base64) => subtle.importKey("raw", fromBase64(base64), "AES-GCM", false, ["encrypt", "decrypt"]);
const fail = (problem) => Promise.reject(problem);
const problemOf = (error) => (typeof error === "string" ? error : "unsupported");

/** Null where the key, the path or one byte is not the one that was encrypted. */
function decrypted(key, bytes, path = "") {
  const how = { name: "AES-GCM", iv: bytes.slice(0, NONCE_BYTES), additionalData: utf8(path) };
  return subtle.decrypt(how, key, bytes.slice(NONCE_BYTES)).catch(() => null);
}

// ---- The keys

/** The open site. A browser stops an idle worker, so the store keeps what is needed to open it again. */
let session = null;
let hasJustOpened = false;
let lastTurn = Promise.resolve();

/** One change of the keys at a time, so that nothing begun before "Lock" can store them after it. */
function inTurn(task) {
  return (lastTurn = lastTurn.then(task, task));
}

function store(method, ...values) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("agentic-lock");
    opening.onupgradeneeded = () => opening.result.createObjectStore("sites");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("sites", "readwrite");
      const request = transaction.objectStore("sites")[method](...values, ROOT.pathname);
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  });
}

/** The keys are stored encrypted: by a key that the browser keeps, or by a token that only the tabs keep. */
async function save({ digest, salt, key, token, wrappingKey }) {
  const iv = random(NONCE_BYTES);
  const keys = await subtle.encrypt({ name: "AES-GCM", iv }, wrappingKey, utf8(JSON.stringify({ digest, salt, key })));
  await store("put", { keys: await new Blob([iv, keys]).arrayBuffer(), deviceKey: token ? null : wrappingKey });
}

async function restored(offeredToken) {
  const record = await store("get");
  if (!record?.keys) throw record?.problem ?? "locked";
  for (const token of record.deviceKey ? [null] : offeredToken ? [offeredToken] : await tokensOfTabs()) {
    const wrappingKey = record.deviceKey ?? (await aesKey(token));
    const keys = await decrypted(wrappingKey, record.keys);
    if (keys) return { ...JSON.parse(textOf(keys)), token, wrappingKey };
  }
  throw "locked";
}

async function tabs() {
  return (await clients.matchAll({ includeUncontrolled: true })).filter(({ url }) => url.startsWith(ROOT.href));
}

async function tell(news) {
  for (const tab of await tabs()) tab.postMessage(news);
}

/** A frozen tab does not answer. */
async function tokensOfTabs() {
  const ask = (tab) =>
    new Promise((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => (data ? resolve([data]) : reject());
      setTimeout(reject, ANSWER_MILLISECONDS);
      tab.postMessage({ wantsToken: true }, [port2]);
    });
  return Promise.any((await tabs()).map(ask)).catch(() => []);
}

async function fetchLock() {
  const response = await fetch(new URL(LOCK_FILE, ROOT), { cache: "no-store" }).catch(() => fail("unreachable"));
  // Some hosts answer every unknown address with a page.
  if (response.status === 404 || (response.ok && response.headers.get("Content-Type")?.includes("html"))) throw "gone";
  if (!response.ok) throw "unreachable";
  try {
    const { salt, rounds, hidden } = await response.json();
    return { salt, saltBytes: fromBase64(salt), rounds, hidden: fromBase64(hidden) };
  } catch {
    throw "damaged";
  }
}

/** Null where the passphrase's digest does not open this deployment. */
async function opened(keys, lock) {
  let { key } = keys;
  if (keys.salt !== lock.salt) {
    const digest = await subtle.importKey("raw", fromBase64(keys.digest), "PBKDF2", false, ["deriveBits"]);
    const how = { name: "PBKDF2", hash: "SHA-256", salt: lock.saltBytes, iterations: lock.rounds };
    key = toBase64(await subtle.deriveBits(how, digest, 256).catch(() => fail("damaged")));
  }
  const cipher = await aesKey(key);
  const hidden = await decrypted(cipher, lock.hidden);
  if (!hidden) return keys.salt === lock.salt ? fail("damaged") : null;
  const { namingKey, bar } = JSON.parse(textOf(hidden));
  const namer = await subtle.importKey("raw", fromBase64(namingKey), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const site = { ...keys, salt: lock.salt, key, cipher, namer, bar, names: null };
  if (keys.salt !== lock.salt) await save(site);
  return site;
}

/** The session for the deployment that the host has now. */
async function refreshed(token) {
  const lock = await fetchLock();
  return inTurn(async () => {
    if (session?.salt === lock.salt) return session;
    const keys = session ?? (await restored(token));
    session = await opened(keys, lock);
    if (!session) await store("put", { problem: "rekeyed" });
    if (keys.salt !== lock.salt) await tell({ salt: lock.salt });
    return session ?? fail("rekeyed");
  });
}

async function unlock(passphrase, remember) {
  const lock = await fetchLock();
  const plain = passphrase.normalize("NFKC").replace(/^[ \t\r\n\ufeff]+|[ \t\r\n\ufeff]+$/g, "");
  const digest = toBase64(await subtle.digest("SHA-256", utf8(`agentic-site\n${plain}`)));
  const token = toBase64(random(32));
  const keys = { digest, token: remember ? null : token, wrappingKey: await aesKey(token) };
  return inTurn(async () => (session = (await opened(keys, lock)) ?? (await fail("wrong"))));
}

function forget() {
  return inTurn(async () => {
    session = null;
    await store("delete");
  });
}

// ---- The files

async function nameOf(site, path) {
  const signature = new Uint8Array(await subtle.sign("HMAC", site.namer, utf8(path)), 0, 16);
  return [...signature].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Null where the host has no such file, or another one. */
async function read(site, path, cache = "default") {
  const address = new URL(`data/${await nameOf(site, path)}.bin`, ROOT);
  const bytes = await fetch(address, { cache }).then((response) => response.arrayBuffer()).catch(() => fail("unreachable"));
  const content = await decrypted(site.cipher, bytes, path);
  if (!content) return null;
  const end = new Uint8Array(content).indexOf(10);
  return new Blob([content.slice(end + 1)], { type: textOf(content.slice(0, end)) });
}

async function has(site, path) {
  site.names ??= await (await read(site, LOCK_FILE, "no-cache"))?.text();
  return site.names ? site.names.includes(await nameOf(site, path)) : fail("damaged");
}

async function answer(request, site) {
  const url = new URL(request.url);
  // This never fails on a stray percent sign.
  const asked = new URLSearchParams(`p=${url.pathname.slice(ROOT.pathname.length).replace(/[+&]/g, encodeURIComponent)}`).get("p");
  const path = asked.replace(/(^|\/)$/, "$1index.html");
  let file = site.names && !(await has(site, path)) ? null : await read(site, path);
  if (!file) {
    const latest = await refreshed();
    if (latest.salt !== site.salt) return answer(request, latest);
    if (await has(site, path)) file = (await read(site, path, "reload")) ?? (await fail("damaged"));
    else if (await has(site, `${path}/index.html`)) return Response.redirect(Object.assign(url, { pathname: `${url.pathname}/` }));
    else throw "missing";
  }
  return responseOf(request, site, file);
}

async function responseOf(request, site, file) {
  const isText = /^text\/|json$|javascript$/.test(file.type);
  const headers = { "Content-Type": file.type + (isText ? "; charset=utf-8" : ""), "Cache-Control": "no-store", "Accept-Ranges": "bytes" };
  if (file.type === "text/html" && request.mode === "navigate") {
    const bar = site.bar.replace("<script", () => `<script data-root="${ROOT.pathname}" data-salt="${site.salt}"`);
    return new Response(new Blob([file, bar]), { headers });
  }
  // Sound and video are asked for in parts.
  const [, from, to] = request.headers.get("Range")?.match(/^bytes=(\d+)-(\d*)$/) ?? [];
  if (!from || +from >= file.size) return new Response(file, { headers });
  const last = Math.min(to ? +to : Infinity, file.size - 1);
  headers["Content-Range"] = `bytes ${from}-${last}/${file.size}`;
  return new Response(file.slice(+from, last + 1), { status: 206, headers });
}

async function refusal(request, problem) {
  if (problem === "gone" && request.mode === "navigate") {
    await Promise.all([forget(), registration.unregister()]);
    return fetch(request);
  }
  // At the top of a host, an address may belong to another site. Elsewhere the host is never told one.
  if (ROOT.pathname === "/" && problem !== "damaged" && !/^\/(index\.html)?$/.test(new URL(request.url).pathname)) {
    const response = await fetch(request);
    if (response.ok || response.type === "opaqueredirect") return response;
  }
  const status = { missing: 404, damaged: 502, unreachable: 502 }[problem] ?? 403;
  if (request.mode !== "navigate") {
    if (problem !== "missing") await tell({ problem });
    return new Response(null, { status });
  }
  const response = await fetch(ROOT, { cache: "no-cache" });
  if (!response.ok) return response;
  const page = (await response.text()).replace("<html", () => `<html data-root="${ROOT.pathname}" data-problem="${problem}"`);
  return new Response(page, { status, headers: { "Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-store" } });
}

async function respond(request) {
  try {
    if (request.mode !== "navigate") return await answer(request, session ?? (await refreshed()));
    // A visit that is not remembered ends with its last tab, though this worker may live a little longer.
    if (session?.token && !hasJustOpened && !(await tabs()).length) session = null;
    hasJustOpened = false;
    return await answer(request, await refreshed());
  } catch (error) {
    return refusal(request, problemOf(error));
  }
}

async function reply({ passphrase, remember, token, locks, opens }) {
  if (locks) return forget().then(() => tell({ problem: "locked" })).then(() => ({ problem: "locked" }));
  const site = await (passphrase === undefined ? refreshed(token) : unlock(passphrase, remember));
  hasJustOpened ||= Boolean(opens);
  return { token: site.token, salt: site.salt };
}

addEventListener("install", (event) => {
  // Without a route, Chromium also asks the host for a page while the worker starts, and so tells its address.
  event.addRoutes?.({ condition: { urlPattern: new URLPattern({}) }, source: "fetch-event" });
  skipWaiting();
});
addEventListener("fetch", (event) => {
  const { request } = event;
  // A page of this site may also ask for the public site around it, which is none of this worker's business.
  const isOurs = request.url.startsWith(ROOT.href) && request.url !== ROOT.href + LOCK_FILE;
  if (isOurs && ["GET", "HEAD"].includes(request.method)) event.respondWith(respond(request));
});
addEventListener("message", (event) => {
  const replied = reply(event.data).catch((error) => ({ problem: problemOf(error) }));
  event.waitUntil(replied.then((result) => event.ports[0].postMessage(result)));
});
