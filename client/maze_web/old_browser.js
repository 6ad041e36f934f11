// Tells a browser that is too old to run the page. It is put into the document itself.

if (
  !("HTMLDialogElement" in window && "at" in Array.prototype && "ariaLabel" in Element.prototype)
) {
  document.body.className = "error";
  document.body.textContent =
    "This browser is too old for Maze Race. It needs Safari 15.4, Chrome 105 or Firefox 119, or later.";
}
