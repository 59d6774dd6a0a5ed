// Keeps the page above a phone's keyboard. Safari lays the keyboard over the page, and does not shrink it.

function fitAboveKeyboard() {
  const { height, offsetTop, scale } = visualViewport;
  // Pinching also shrinks what is visible, and must leave the page as it is.
  const covered = scale > 1.01 ? 0 : Math.max(0, document.documentElement.clientHeight - height);
  const { style } = document.documentElement;
  style.setProperty("--keyboard", `${Math.round(covered)}px`);
  style.setProperty("--pushed-up", `${covered ? Math.round(offsetTop) : 0}px`);
}

visualViewport.addEventListener("resize", fitAboveKeyboard);
visualViewport.addEventListener("scroll", fitAboveKeyboard);
