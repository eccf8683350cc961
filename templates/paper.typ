#set page(paper: "{{ paper }}", margin: (x: 20mm, top: 24mm, bottom: 20mm))
#set text(size: 11pt, lang: "en", fill: rgb("#111111"))
#set par(leading: 0.6em, spacing: 0.85em)
#let accent = rgb("#1f4e79")
#let soft(body) = text(size: 9.5pt, fill: rgb("#4a5462"), body)
#let problem(name, points) = block(sticky: true, above: 1.7em, width: 100%, inset: (bottom: 4pt), stroke: (bottom: 0.5pt + gray))[
  #text(size: 12.5pt, weight: "bold", fill: accent, name) #h(1fr) #soft(points)
]
#let convention(body) = block(width: 100%, fill: rgb("#f3f6fa"), inset: 7pt, stroke: (left: 2pt + accent), breakable: false, text(size: 10pt)[*Convention.* #body])
#let ask(letter, points, body) = block(sticky: true, above: 1.1em, grid(columns: (1.8em, 1fr, auto), column-gutter: (0pt, 1em), strong(letter), body, soft(points)))
#let slot(width: 27mm, height: 8mm) = box(width: width, height: height, stroke: 0.6pt, radius: 2pt)
#let field(name) = box(inset: (left: 2mm), stack(spacing: 3pt, slot(), align(center, box(width: 27mm, soft(name)))))
#let tick(round) = box(width: 3.2mm, height: 3.2mm, stroke: 0.6pt, radius: if round { 50% } else { 0pt }, baseline: 12%) + h(0.4em)
#let choices(..cells) = pad(left: 1.8em, grid(columns: (auto, 1fr), column-gutter: 0.6em, row-gutter: 0.75em, ..cells))
#let data(columns, chosen: none, ..cells) = align(center, block(breakable: cells.pos().len() > 14 * columns, table(
  columns: columns, align: right + horizon, inset: (x: 7pt, y: 4pt),
  stroke: (_, y) => if y == 0 { (top: 0.9pt, bottom: 0.5pt) },
  fill: (_, y) => if y == chosen { rgb("#dfe9f4") },
  ..cells, table.hline(stroke: 0.9pt),
)))
#let picture(source, alt, width) = box(inset: (x: 1mm), image(bytes(source), format: "svg", alt: alt, width: width))
// At its own size, unless that is too wide or too tall.
#let photo(content, format, alt) = context {
  let own = measure(image(content, format: format))
  image(content, format: format, alt: alt, width: own.width * calc.min(1, 150mm / own.width, 95mm / own.height))
}
#let rounds(caption: "", ..panels) = align(center, {
  block(sticky: true, grid(columns: 2, gutter: 2mm, ..panels))
  soft(caption)
})
#let working(sticky: false, body) = block(width: 100%, inset: (left: 1.8em), above: 1em, below: 1.1em, sticky: sticky, body)
#let step(title) = block(inset: (left: 1.8em), above: 1em, below: 0.9em, sticky: true, soft(emph(title)))
#let worked(body) = pad(y: 1.5pt, par(hanging-indent: 1.5em, leading: 1em, body))
#let key(body) = block(above: 1.1em, inset: (left: 1.8em), box(inset: 5pt, stroke: 0.6pt + accent, radius: 2pt)[#text(fill: accent)[*Answer*] #h(0.4em) #body])
#let sheet(title, who, body) = {
  set document(title: title, date: none)
  set page(header: soft[#who #h(1fr) #title], footer: align(center, soft(context counter(page).display())))
  body
  // An even number of pages starts the next student on a fresh leaf in a double-sided run.
  [#place(box()) <end>]
  context if calc.odd(locate(<end>).page()) {
    pagebreak()
    align(center, soft[Spare page for working])
  }
}
