// The card that covers the terminal while there is no app behind it.

const [notice, words, again] = ["notice", "words", "again"].map((id) => document.getElementById(id));

export const covered = () => !notice.hidden;

export function tell(text, final = false) {
  notice.hidden = !text;
  words.textContent = text;
  again.hidden = !final;
  if (final) again.firstElementChild.focus();
}

again.firstElementChild.onclick = () => location.reload();
