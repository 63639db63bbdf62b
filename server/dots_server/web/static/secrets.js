// Codes: they can be copied, and nothing of them stays behind on a shared computer.

// The older way to copy works without HTTPS, and says whether it did.
for (const button of document.querySelectorAll(".secret button")) {
  button.onclick = () => {
    getSelection().selectAllChildren(button.previousElementSibling);
    if (document.execCommand("copy")) button.textContent = "Copied";
  };
}

// A browser keeps a page that it has left, as it stands, for Back.
addEventListener("pagehide", () => document.body.replaceChildren());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
