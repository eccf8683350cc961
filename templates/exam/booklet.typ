{# The questions alone, in two columns. paper.typ defines what is not defined again here. #}
{% from "drawing.svg" import drawing %}
{% include "paper.typ" %}
{% set who = "Version " ~ version if version else [heading.name, heading.student, "seat " ~ seat if seat, "issue " ~ heading.stamp.issue if heading.stamp.issue > 1]|select|join(" · ") %}
#set document(title: {{ heading.title|quoted }}, date: none)
#set text(size: 10pt)
#set par(leading: 0.45em, spacing: 0.6em)
#let soft(body) = text(size: 9pt, fill: rgb("#3a4350"), body)
#set page(columns: 2, margin: (x: 11mm, top: 14mm, bottom: 10mm), header-ascent: 2mm,
  header: context [#strong({{ who|quoted }}) #h(1fr) #soft[#{{ heading.title|quoted }} · page #counter(page).display()]])
#set columns(gutter: 5mm)
// What is wider than the column is shrunk to it.
#let fitted(body) = layout(room => {
  let ratio = calc.min(1, room.width / calc.max(measure(body).width, 1pt))
  align(center, if ratio == 1 { body } else { scale(ratio * 100%, reflow: true, box(width: room.width / ratio + 1pt, body)) })
})
#let ruled(columns, ..cells) = table(columns: columns, align: right + horizon, inset: (x: 4pt, y: 2.2pt),
  stroke: (_, y) => if y == 0 { (top: 0.7pt, bottom: 0.4pt) }, ..cells, table.hline(stroke: 0.7pt))
// A table lies on its side where that is shorter, and fits.
#let data(columns, ..cells) = layout(room => {
  let rows = cells.pos().chunks(columns)
  let turned = ruled(rows.len(), ..array.zip(..rows).flatten())
  if rows.len() > columns and measure(turned).width <= room.width { align(center, block(breakable: false, turned)) }
  else { block(breakable: rows.len() > 30, fitted(ruled(columns, ..cells))) }
})
#show math.equation.where(block: true): fitted
// A problem that takes up to half a column is not broken.
#let whole(body) = layout(room => block(breakable: measure(body, width: room.width).height > room.height / 2, body))
#let ask(label, points, body) = block(above: 0.65em, breakable: false, grid(columns: (2em, 1fr), strong(label), [#body #box(soft[[#points]])]))
#text(size: 13pt, weight: "bold", {{ heading.title|quoted }}) #h(1fr) #{{ heading.points|quoted }}

{% if heading.instructions %}{{ heading.instructions|typst }}{% endif %}

*Only the answer sheet is marked.* #{{ (heading.rounding ~ (" Your booklet has only some of the set's problems, so the numbering skips." if heading.skips else ""))|quoted }}
{% for question in questions %}

#v(0.6em)
#whole[
#block(sticky: true, width: 100%, inset: (bottom: 2.5pt), stroke: (bottom: 0.5pt))[#grid(columns: (1fr, auto), gutter: 0.6em, align: bottom, text(size: 11pt, weight: "bold", {{ (question.number ~ ". " ~ question.title)|quoted }}), soft({{ question.points|quoted }}))]
{{ question.statement|typst }}
{% if question.rows %}
#data({{ 1 + question.columns|length }}, {{ question.row_name|quoted }},{% for column in question.columns %}[{{ column|typst(true) }}],{% endfor %}
{%- for row in question.rows %}soft[{{ loop.index }}],{% for cell in row %}[{{ cell|typst(true) }}],{% endfor %}{% endfor %})
{% endif %}
{% for figure in question.figures %}
{% for panel in figure.panels %}
#block(breakable: false, sticky: {{ "true" if figure.caption else "false" }}, fitted(
{%- if panel.kind == "image" %}photo({{ (panel|picture).content|embedded }}, {{ (panel|picture).suffix|quoted }}, {{ panel.alt|quoted }})
{%- else %}picture({{ drawing(panel)|quoted }}, {{ panel.alt|quoted }}, {{ panel.width * 0.2 }}mm){% endif %}))
{% endfor %}
{% if figure.caption %}#align(center, soft({{ figure.caption|quoted }})){% endif %}

{% endfor %}
{% if question.planted %}
#block(width: 100%, inset: 4pt, stroke: 0.5pt + gray, breakable: false, grid(columns: (auto, auto, 1fr), gutter: 0.6em, align: horizon,
{%- for title, tex in question.planted %}[Line {{ loop.index }}.], soft({{ title|quoted }}), ${{ tex|formula }}$,{% endfor %}))
{% endif %}
{% if question.conventions or question.rounding %}
#block(width: 100%, inset: (left: 4pt, y: 1pt), stroke: (left: 1pt + gray), text(size: 9pt)[{% if question.conventions %}*Convention.* {{ question.conventions|typst(true) }} {% endif %}#{{ question.rounding|quoted }}])
{% endif %}
{% for part in question.parts %}
#ask({{ part.label|quoted }}, {{ part.points|quoted }})[{{ part.text|typst(true) }}{% for note in part.notes %} #soft[{{ note|typst(true) }}]{% endfor %}
{%- if part.grammar %} #soft[Give what follows ${{ part.symbol|formula }} =$.]{% endif %}]
{% if part.options and part.options[0][1] %}
#block(breakable: false, inset: (left: 2em), grid(columns: (auto, 1fr), gutter: 0.5em, {% for letter, text in part.options %}[*{{ letter }}*], [{{ text|typst(true) }}],{% endfor %}))
{% endif %}
{% endfor %}
]
{% endfor %}
// An even number of pages starts the next booklet on a fresh leaf in a double-sided run.
#place(box()) <end>
#context if calc.odd(locate(<end>).page()) {
  pagebreak()
  soft[Spare page for working]
}
