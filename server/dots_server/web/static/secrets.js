// Codes: they can be copied, and nothing of them stays behind on a shared computer.

// The older way to copy works without HTTPS, and says whether it did.
export function copyTheOldWay(words) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", words);
    event.preventDefault();
  };
  addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  removeEventListener("copy", fill);
  return copied;
}

for (const code of document.querySelectorAll(".secret code")) {
  const button = code.nextElementSibling;
  button.onclick = () => {
    getSelection().selectAllChildren(code);
    button.textContent = copyTheOldWay(code.textContent) ? "Copied" : "Copy it by hand";
  };
}

// A browser keeps a page that it has left, as it stands, for Back.
addEventListener("pagehide", () => document.body.replaceChildren());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
