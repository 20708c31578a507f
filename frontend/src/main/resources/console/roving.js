// A list that is one stop for Tab. The arrow keys, Home and End move within it.

/**
 * Returns what redraws the list. The focus stays with the item of the same `data-key`.
 *
 * @param {HTMLElement} list @returns {(items: HTMLElement[]) => void}
 */
export function roving(list) {
  const all = () => /** @type {HTMLElement[]} */ ([...list.children]);
  /** @type {string | undefined} */
  let current;

  function mark() {
    const stop = all().find(({ dataset }) => dataset.key === current) ?? all()[0];
    all().forEach((item) => (item.tabIndex = item === stop ? 0 : -1));
    return stop;
  }

  list.addEventListener('focusin', () => {
    current = all().find((item) => item.contains(document.activeElement))?.dataset.key;
    mark();
  });
  list.addEventListener('keydown', (event) => {
    const at = all().indexOf(mark());
    const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: all().length - 1 }[event.key];
    if (next !== undefined) {
      event.preventDefault();
      all()[next]?.focus();
    }
  });

  return (items) => {
    const focused = list.contains(document.activeElement);
    const before = new Map(all().map((item) => [item.dataset.key, item]));
    const next = items.map((item) => {
      const same = before.get(item.dataset.key);
      item.tabIndex = same?.tabIndex ?? -1;
      return same?.isEqualNode(item) ? same : item;
    });
    if (next.length !== before.size || next.some((item, i) => item !== list.children[i])) {
      list.replaceChildren(...next);
      const stop = mark();
      if (focused) {
        stop?.focus({ preventScroll: true });
      }
    }
  };
}
