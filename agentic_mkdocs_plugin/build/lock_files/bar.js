// The bar that the worker adds to each open page: "Lock", "Copy link", and news from the worker.
const { root, salt } = document.currentScript.dataset;
const bar = document.querySelector(".ag-lock-bar");
const notice = document.querySelector(".ag-lock-notice");
const { serviceWorker } = navigator;

function follow(news) {
  if (news.problem === "locked") {
    document.documentElement.style.display = "none";
    sessionStorage.removeItem(tokenName(root));
    // The lock page's address should not tell what was being read.
    history.replaceState(null, "", root);
    return location.reload();
  }
  const isNew = news.salt ? news.salt !== salt : ["rekeyed", "gone"].includes(news.problem);
  const message = isNew ? "updated" : news.problem === "damaged" && "damaged";
  if (message) showOnly(notice, message);
  if (message) notice.hidden = false;
}

const send = (message) => ask(serviceWorker.controller, root, message).then(follow);

function followLink() {
  if (linkedAddress(root)) location.replace(linkedAddress(root));
}

serviceWorker.onmessage = ({ data, ports }) => (data.wantsToken ? ports[0].postMessage(sessionStorage[tokenName(root)]) : follow(data));
document.addEventListener("visibilitychange", () => document.hidden || send({}));
addEventListener("hashchange", followLink);
// "Back" may bring a page from memory after the site was locked.
addEventListener("pagehide", () => (document.documentElement.style.visibility = "hidden"));
addEventListener("pageshow", async ({ persisted }) => {
  if (!persisted) return;
  await send({});
  document.documentElement.style.visibility = "";
});

// Chromium asks the host, and not the worker, for a link that has `download`.
document.addEventListener("click", async (event) => {
  const link = event.target.closest?.("a[download]");
  if (!link?.href.startsWith(location.origin + root)) return;
  event.preventDefault();
  const response = await fetch(link.href);
  if (!response.ok) return location.assign(link.href);
  const href = URL.createObjectURL(await response.blob());
  const download = link.download || decodeURIComponent(link.pathname.split("/").pop());
  Object.assign(document.createElement("a"), { href, download }).click();
});

notice.querySelector("button").onclick = () => location.reload();
bar.querySelector("[name=lock]").onclick = () => send({ locks: true });
bar.querySelector("[name=copy]").onclick = async ({ target }) => {
  const link = `${location.origin}${root}#/${location.href.slice((location.origin + root).length)}`;
  await navigator.clipboard.writeText(link).catch(() => prompt(target.textContent, link));
  target.dataset.label ??= target.textContent;
  target.textContent = target.dataset.done;
  setTimeout(() => (target.textContent = target.dataset.label), 2000);
};

// It takes the place of the notice that says not to publish a private site.
document.querySelector(".ag-private")?.remove();
document.body.prepend(bar);
followLink();
send({});
