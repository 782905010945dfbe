// In a frame, as on the web page, a page asks for its full height and so needs no scroll bar of its own.
if (parent !== window) {
  const root = document.documentElement;
  const reportHeight = () => parent.postMessage({ height: Math.ceil(root.getBoundingClientRect().height) }, "*");
  root.classList.add("framed");
  new ResizeObserver(reportHeight).observe(root);
  reportHeight(); // a browser may not observe a frame until it is in sight
}

// Phones hide scroll bars, so a box that is cut off says so.
const cutBoxes = new ResizeObserver((entries) => {
  for (const { target } of entries) target.classList.toggle("is-cut", target.scrollWidth > target.clientWidth + 1);
});
document.querySelectorAll(".wide").forEach((box) => cutBoxes.observe(box));
