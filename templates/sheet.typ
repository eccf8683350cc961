{# One student's pages: the worksheet, or with `solutions` the key. paper.typ defines the functions used here. #}
{% from "drawing.svg" import drawing %}
{% macro room(part) %}{{ 8 * [part.effort, 3]|min }}{% endmacro %}
{% macro figures(shown) %}
{% for figure in shown if figure.panels|length > 1 %}
#rounds({% for panel in figure.panels %}picture({{ drawing(panel)|quoted }}, {{ panel.alt|quoted }}, 78mm),{% endfor %} caption: {{ figure.caption|quoted }})
{% endfor %}
{% for figure in shown if figure.panels|length == 1 %}
{% set panel = figure.panels[0] %}
{{ "#align(center)[" if loop.first else "" }}#box[
{%- if panel.kind == "image" %}#photo({{ (panel|picture).content|embedded }}, {{ (panel|picture).suffix|quoted }}, {{ panel.alt|quoted }})
{%- else %}#picture({{ drawing(panel)|quoted }}, {{ panel.alt|quoted }}, {{ [160, panel.width * 0.2]|min }}mm){% endif %}
{%- if figure.caption %}#linebreak()#box(width: {{ [panel.width * 0.2 or 120, 160]|min }}mm, soft({{ figure.caption|quoted }})){% endif %}]{{ "]" if loop.last else "" }}
{% endfor %}
{% endmacro %}
{% include "paper.typ" %}
{% set title = heading.title ~ ": worked key" if solutions else heading.title %}
#sheet({{ title|quoted }}, {{ ((heading.name ~ " · " if heading.name else "") ~ heading.student ~ (" · issue " ~ heading.stamp.issue if heading.stamp.issue > 1 else ""))|quoted }})[
#block(width: 100%, inset: (bottom: 7pt), stroke: (bottom: 1.2pt))[#text(size: 18pt, weight: "bold", {{ title|quoted }}) #h(1fr) #{{ heading.points|quoted }}]
{% if heading.instructions and not solutions %}

{{ heading.instructions|typst }}
{% endif %}

#soft({{ (heading.rounding ~ (" Your sheet has only some of the set's problems, so the numbering skips." if heading.skips else ""))|quoted }})
{% for question in questions %}
{% set solution = solutions[loop.index0] if solutions else none %}
{% set tabled = [] if solution else question.parts|selectattr("in_table")|list %}
{# Rough heights in millimetres. A problem that fits on a page is kept on one. #}
{% set size = namespace(setting=28 + (question.statement|length + question.conventions|length + question.rounding|length) // 17 + question.rows|length * (11 if tabled else 6) + question.planted|length * 8 + question.figures|length * 55, parts=0) %}
{% for part in question.parts %}{% set size.parts = size.parts + 12 + room(part)|int + 14 * ((part.fields|length + 4) // 5) * (part not in tabled) + 8 * part.options|length + 24 * part.is_free %}{% endfor %}

#block(breakable: {{ "true" if solution or size.setting + size.parts > 235 else "false" }}, above: 1.9em)[
#block(sticky: true, breakable: {{ "true" if size.setting > 190 else "false" }})[
#problem({{ (question.number ~ ". " ~ question.title)|quoted }}, {{ question.points|quoted }})
{{ question.statement|typst }}
{% set beside = question.rows and question.columns|length + tabled|length < 5 and question.figures|length == 1 and 0 < question.figures[0].panels[0].width <= 360 %}
{{ "#grid(columns: (1fr, auto), align: horizon)[" if beside else "" }}
{% if question.rows %}
#data({{ 1 + question.columns|length + tabled|length }}, {{ question.row_name|quoted }},
{%- for column in question.columns %}[{{ column|typst(true) }}],{% endfor %}{% for part in tabled %}[Answer ({{ part.letter }}): ${{ part.symbol|formula }}$],{% endfor %}
{%- for row in question.rows %}soft[{{ loop.index }}],{% for cell in row %}[{{ cell|typst(true) }}],{% endfor %}{{ "slot(width: 20mm)," * tabled|length }}{% endfor %})
{% endif %}
{{ "][" if beside else "" }}{{ figures(question.figures) }}{{ "]" if beside else "" }}
{% if question.planted %}
#block(width: 100%, inset: 8pt, stroke: 0.5pt + gray, grid(columns: (auto, auto, 1fr), gutter: 0.9em, align: horizon,
{%- for title, tex in question.planted %}[Line {{ loop.index }}.], soft({{ title|quoted }}), ${{ tex|formula }}$,{% endfor %}))
{% endif %}
{% if question.conventions %}
#convention[{{ question.conventions|typst(true) }}]
{% endif %}
{% if question.rounding %}
#soft({{ question.rounding|quoted }})
{% endif %}
]
{% for part in question.parts %}
#ask("({{ part.letter }})", {{ part.points|quoted }})[{{ part.text|typst(true) }}{% for note in part.notes %} #soft[{{ note|typst(true) }}]{% endfor %}{% if part in tabled %} #soft[Answer in the table.]{% endif %}]
{% if part.options and not part.options[0][1] %}
{% if not solution %}#pad(left: 1.8em)[{% for name, _ in part.options %}#box[#tick(false) #{{ ("None" if loop.last else part.row_name ~ " " ~ name if name == loop.index|string else name)|quoted }}] #h(1em) {% endfor %}]{% endif %}

{% elif part.options %}
#block(breakable: false, sticky: {{ "true" if solution else "false" }}, choices({% for letter, text in part.options %}[{% if not solution %}#tick({{ "false" if part.several else "true" }}) {% endif %}*{{ letter }}*], [{{ text|typst(true) }}],{% endfor %}))
{% endif %}
{% if solution %}
{% set worked = solution.answers[loop.index0] %}
{% for title, blocks in worked.steps %}
{% set is_last = loop.last %}
{% if title %}#step({{ title|quoted }})
{% endif %}
{% for block in blocks %}
{# The answer's box goes to the next page only with the line that leads to it. #}
#working(sticky: {{ "true" if (is_last and loop.last) or block is string else "false" }})[
{%- if block is equation %}#worked(text(size: {{ block.tex|fitting / 100 }}em, $display({{ block.tex|formula }})$))
{%- elif block is table %}#data({{ block.header|length }}, chosen: {{ "none" if block.chosen is none else block.chosen + 1 }}, {% for row in [block.header] + block.rows|list %}{% for cell in row %}[{{ cell|typst(true) }}],{% endfor %}{% endfor %})
{%- else %}{{ block|typst(true) }}{% endif %}]
{% endfor %}
{% endfor %}
{% for letter, right, why in worked.verdicts %}
#working(sticky: {{ "true" if loop.last else "false" }}, text(size: 10pt)[*{{ letter }} is {{ "right" if right else "wrong" }}.* {{ why|typst(true) }}])
{% endfor %}
#key[{{ worked.key|typst(true) }}]
{% elif part.in_words %}
#pad(left: 1.8em, slot(width: 100%, height: 36mm))
{% elif part.is_free %}
#block(breakable: false, inset: (top: {{ 24 if part.grammar else room(part) }}mm, left: 1.8em), grid(columns: (auto, 1fr), gutter: 0.5em, align: horizon, [{% if part.grammar %}${{ part.symbol|formula }} =${% endif %}], slot(width: 100%, height: 12mm)))
{% elif part.grid %}
#block(breakable: false, width: 100%, inset: (top: {{ room(part) }}mm), align(right, grid(columns: {{ part.grid[1]|length + 1 }}, gutter: 2mm, align: center + horizon, [],
{%- for column in part.grid[1] %}soft({{ column|quoted }}),{% endfor %}
{%- for row in part.grid[0] %}soft({{ row|quoted }}),{{ ("slot(width: " ~ [24, 130 // part.grid[1]|length]|min ~ "mm),") * part.grid[1]|length }}{% endfor %})))
{% elif part.fields or part.effort %}
#block(breakable: false, width: 100%, inset: (top: {{ room(part) }}mm), align(right)[{% for field in ([] if part in tabled else part.fields) %}#field({{ field|quoted }}){% else %}#box(height: 3mm){% endfor %}])
{% endif %}
{% endfor %}
{% if solution and solution.commentary %}
#block(inset: (left: 8pt, y: 2pt), stroke: (left: 2pt + silver))[{{ solution.commentary|typst }}]
{% endif %}
{{ figures(solution.figures) if solution else "" }}
]
{% endfor %}
]
