// Runs at the end of a report, and replaces it with its counts and a line for each fault.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const area = element => element.getBoundingClientRect();
const faults = [];
const fault = (what, element) => faults.push(`${what}: ${element.textContent.trim().slice(0, 60)}`);

const overlap = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
const within = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;

function keepApart(elements) {
  const areas = elements.map(area);
  areas.forEach((one, i) => {
    if (areas.slice(0, i).some(other => overlap(one, other))) fault('overlaps', elements[i]);
  });
}

function contentOf(element) {
  const range = document.createRange();
  range.selectNodeContents(element);
  return range.getBoundingClientRect();
}

all('details').forEach(details => details.open = true);
keepApart(all('.box, .drawings svg > text'));
for (const box of all('.box')) {
  const frame = area(box.querySelector('.frame'));
  if (!within(frame, area(box.closest('svg')))) fault('leaves its drawing', box);
  keepApart(all('text', box));
  all('text', box).filter(text => !within(area(text), frame)).forEach(text => fault('leaves its box', text));
}
all('.rows td, .rows th, .chart tbody th, .figure, h1, h3, pre')
  .filter(cell => cell.textContent.trim() && !within(contentOf(cell), area(cell)))
  .forEach(cell => fault('is clipped', cell));
all('html, .scroll').filter(part => part.scrollWidth > part.clientWidth).forEach(part => fault('scrolls sideways', part));

all('[href]').filter(link => !document.getElementById(link.getAttribute('href').replace(/^#/, '')))
  .forEach(link => fault('links to no place on the page', link));
all('[src], [onerror], link, iframe, object, embed, script').filter(element => element !== document.currentScript)
  .forEach(element => fault(`has a ${element.tagName}`, element));
if (/url\(|@import/.test(all('style').map(style => style.textContent).join())) faults.push('its style loads a file');

const summary = document.createElement('pre');
summary.id = 'inspection';
summary.textContent = [`${all('.box').length} boxes, ${all('.rows').length} layouts`, ...faults].join('\n');
document.body.replaceChildren(summary);
