#set document(title: {{ (title ~ ": seating")|quoted }}, date: none)
#set page(paper: "{{ paper }}", margin: (x: 16mm, top: 20mm, bottom: 14mm),
  header: context [#strong({{ (title ~ ": seating")|quoted }}) #h(1fr) #counter(page).display()])
#set text(size: 10pt, lang: "en")
#table(columns: ({{ "auto, " * header|length }}1fr), inset: (x: 6pt, y: 6pt), stroke: (x: none, y: 0.4pt + gray),
  table.header({% for heading in header %}strong({{ heading|capitalize|quoted }}), {% endfor %}strong[Signature]),
{% for row in rows %}
  {% for cell in row %}{{ cell|quoted }}, {% endfor %}[],
{% endfor %}
)
