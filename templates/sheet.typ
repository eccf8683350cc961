{# One student's pages: the worksheet, or with `solutions` the key. paper.typ defines the functions used here. #}
{% from "drawing.svg" import drawing %}
{% macro figures(shown) %}
{% if shown %}
#align(center, block(breakable: false)[
{%- for figure in shown %}#box[
{%- for panel in figure.panels %}#picture({{ drawing(panel)|quoted }}, {{ panel.alt|quoted }}, {{ 53 if figure.panels|length > 1 else [160, panel.width * 0.2]|min }}mm){% endfor %}
{%- if figure.caption %}#linebreak()#soft({{ figure.caption|quoted }}){% endif %}]
{%- endfor %}])
{% endif %}
{% endmacro %}
#sheet({{ ((heading.title ~ ": worked key") if solutions else heading.title)|quoted }}, {{ ((heading.name ~ " · " if heading.name else "") ~ heading.student ~ (" · issue " ~ heading.stamp.issue if heading.stamp.issue > 1 else ""))|quoted }})[
#block(width: 100%, inset: (bottom: 7pt), stroke: (bottom: 1.2pt))[#text(size: 18pt, weight: "bold", {{ heading.title|quoted }}) #h(1fr) #{{ heading.points|quoted }}]
{% if heading.instructions and not solutions %}

{{ heading.instructions|typst }}
{% endif %}

#soft({{ (heading.rounding ~ (" Your sheet has only some of the set's problems, so the numbering skips." if heading.skips else ""))|quoted }})
{% for question in questions %}
{% set solution = solutions[loop.index0] if solutions else none %}
{% set tabled = [] if solution else question.parts|selectattr("in_table")|list %}

#block(sticky: true, breakable: {{ "true" if question.statement|length > 1500 or question.rows|length > 14 else "false" }}, above: 1.7em)[
#problem({{ (question.number ~ ". " ~ question.title)|quoted }}, {{ question.points|quoted }})
{{ question.statement|typst }}
{% if question.rows %}
#data({{ 1 + question.columns|length + tabled|length }}, [Row],
{%- for column in question.columns %}[{{ column|typst(true) }}],{% endfor %}{% for part in tabled %}[Answer ({{ part.letter }})],{% endfor %}
{%- for row in question.rows %}soft[{{ loop.index }}],{% for cell in row %}{{ cell|quoted }},{% endfor %}{{ "slot(width: 20mm)," * tabled|length }}{% endfor %})
{% endif %}
{{ figures(question.figures) }}
{% if question.planted %}
#block(width: 100%, inset: 8pt, stroke: 0.5pt + gray, grid(columns: (auto, auto, 1fr), gutter: 0.9em, align: horizon,
{%- for title, tex in question.planted %}[Line {{ loop.index }}.], soft({{ title|quoted }}), ${{ tex|formula }}$,{% endfor %}))
{% endif %}
{% if question.conventions %}
#convention[{{ question.conventions|typst(true) }}]
{% endif %}
{% if question.rounding and not heading.rounding %}
#soft({{ question.rounding|quoted }})
{% endif %}
]
{% for part in question.parts %}
#ask("({{ part.letter }})", {{ part.points|quoted }})[{{ part.text|typst(true) }}{% for note in part.notes %} #soft[{{ note|typst(true) }}]{% endfor %}{% if part in tabled %} #soft[Answer in the table.]{% endif %}]
{% if part.options %}
#block(breakable: false, choices({% for letter, text in part.options %}[{% if not solution %}#tick({{ "true" if part.kind == "choice" else "false" }}) {% endif %}*{{ letter }}*], [{{ text|typst(true) }}],{% endfor %}))
{% endif %}
{% if solution %}
{% set worked = solution.answers[loop.index0] %}
{% for title, blocks in worked.steps %}
#working[
{% if title %}#block(sticky: true, below: 0.7em, soft(emph({{ title|quoted }})))
{% endif %}
{% for block in blocks %}
{% if block is equation %}
#worked($display({{ block.tex|formula }})$)
{% elif block is table %}
#data({{ block.header|length }}, chosen: {{ "none" if block.chosen is none else block.chosen + 1 }}, {% for row in [block.header] + block.rows|list %}{% for cell in row %}[{{ cell|typst(true) }}],{% endfor %}{% endfor %})
{% else %}
#block(sticky: true)[{{ block|typst(true) }}]
{% endif %}
{% endfor %}
]
{% endfor %}
{% for letter, right, why in worked.verdicts %}
#working(text(size: 10pt)[*{{ letter }} is {{ "right" if right else "wrong" }}.* {{ why|typst(true) }}])
{% endfor %}
#key[{{ worked.key|typst(true) }}]
{% elif part.fields or part.effort %}
#block(breakable: false, width: 100%, inset: (top: {{ 4 + 9 * [part.effort, 4]|min + (9 if part in tabled else 0) }}mm), align(right)[{% if part not in tabled %}{% for field in part.fields %}#field({{ field|quoted }}){% endfor %}{% endif %}])
{% endif %}
{% endfor %}
{% if solution and solution.commentary %}
#block(inset: (left: 8pt, y: 2pt), stroke: (left: 2pt + silver))[{{ solution.commentary|typst }}]
{% endif %}
{{ figures(solution.figures) if solution else "" }}
{% endfor %}
]
