// A page that takes a code.

// The history then holds neither the code in a link, nor a form for Reload to send again.
if (location.pathname.startsWith("/join")) history.replaceState(null, "", `/join${location.search}`);

const signOuts = new BroadcastChannel("sign-outs");
signOuts.onmessage = () => location.reload();
// Signing in signs this browser's other tabs out, which must not cut it short.
addEventListener("submit", () => signOuts.close());
