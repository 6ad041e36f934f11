// Tells a browser that is too old to run the page. It is put into the document itself.

if (
  !("HTMLDialogElement" in window && "at" in Array.prototype && "ariaLabel" in Element.prototype)
) {
  const notice = document.getElementById("too-old");
  if (notice) notice.hidden = false;
}
