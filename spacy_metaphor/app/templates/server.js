"use strict";
// Talking to the server. Every address is relative, so it carries the token.

async function ask(path, method = "GET", body = undefined) {
  const payload = body === undefined || body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(path, { method, body: payload }).catch(() => {
    throw new Error(
      "The app does not answer. Start it again with spacy-metaphor app, and reload this page.",
    );
  });
  if (response.ok)
    return response.headers.has("Content-Disposition") ? response.blob() : response.json();
  const answer = await response.json().catch(() => ({}));
  throw new Error(
    answer.error ?? `The app could not do that (${response.status} ${response.statusText}).`,
  );
}

function showError(error) {
  find("#error").hidden = !error;
  find("#error").textContent = error?.message ?? "";
  if (error) find("dialog[open]")?.close();
}

addEventListener("unhandledrejection", (event) => showError(event.reason));

// The filters go along from page to page.
for (const anchor of findAll(".pages a"))
  anchor.onclick = () => void (anchor.search = location.search);
