{# The scanner goes by the stored form, so the marks, the code, the boxes and their labels must stay where it says, and the rest of `page.area` must stay white. #}
{% set who = [heading.student if heading.name, "seat " ~ seat if seat, "version " ~ version if version, "issue " ~ heading.stamp.issue if heading.stamp.issue > 1]|select|join(" · ") %}
#set document(title: {{ (heading.title ~ ": answer sheet")|quoted }}, date: none)
#set page(paper: "{{ paper }}", margin: 0mm)
#set text(size: 10pt, lang: "en")
#let at(x, y, body) = place(top + left, dx: x * 1mm, dy: y * 1mm, body)
#let fitted(width, body) = context {
  let ratio = calc.min(1, width * 1mm / calc.max(measure(body).width, 1pt))
  scale(x: ratio * 100%, y: calc.max(ratio, 0.7) * 100%, origin: left, box(width: width * 1mm / ratio + 1pt, body))
}
#let cells(rows, size) = {
  let step = size * 1mm / rows.len()
  let corner(x, y) = (x * step, y * step)
  curve(fill: black, ..rows.enumerate().map(((y, row)) => row.matches(regex("1+")).map(run => (
    curve.move(corner(run.start, y)), curve.line(corner(run.end, y)), curve.line(corner(run.end, y + 1)),
    curve.line(corner(run.start, y + 1)), curve.close(),
  ))).flatten())
}
#let slot(x, y, width, height) = at(x, y, rect(width: width * 1mm, height: height * 1mm, stroke: 0.3mm))
#let tag(x, y, width, part, words) = at(x, y + 0.3, fitted(width, text(size: 8pt)[#strong(part) #words]))
{% for page in form %}
{% set has_id = page.fields[0].kind == "id" %}
{% for box, white in marks %}
{% set black = white|replace("1", "w")|replace("0", "1")|replace("w", "0") %}
#at({{ box.x }}, {{ box.y }}, cells(("111111", {% for row in black|batch(4) %}"1{{ row|join }}1", {% endfor %}"111111"), {{ box.width }}))
{% endfor %}
#at({{ code_box.x }}, {{ code_box.y }}, cells(({% for row in codes[loop.index0] %}"{{ row }}", {% endfor %}), {{ code_box.width }}))
#at(24, 10, fitted({{ code_box.x - 30 }}, [#strong({{ heading.title|quoted }}) · answer sheet, page {{ loop.index }} of {{ form|length }}]))
{% if has_id %}
#at(24, 16, fitted({{ code_box.x - 30 }}, [#text(size: 12pt, weight: "bold", {{ ((heading.student ~ " · " if is_named else "") ~ who)|quoted }}) #h(3mm) Name #box(width: 70mm, stroke: (bottom: 0.4pt))]))
#at({{ page.fields[0].boxes[0].x }}, 22.3, text(size: 8pt)[*Your student id*, a character to a box, on every page])
{% else %}
#at(24, 17, fitted({{ code_box.x - 30 }}, text(size: 17pt, weight: "bold", {{ (heading.name or heading.student)|quoted }})))
#at(24, 25, fitted({{ code_box.x - 30 }}, text(size: 12pt, {{ who|quoted }})))
{% endif %}
{% for field in page.fields %}{% for box in field.boxes %}
#slot({{ box.x }}, {{ box.y }}, {{ box.width }}, {{ box.height }})
{% endfor %}{% endfor %}
{% for label in page.labels %}
#tag({{ label.x }}, {{ label.y }}, {{ label.width }}, {{ label.part|quoted }}, {{ label.words|quoted }})
{% endfor %}
#at(24, {{ marks[3][0].y }}, block(width: {{ marks[2][0].x - 29 }}mm, text(size: 8.5pt)[
  Use a dark pen, and write only inside the boxes: one number in each, such as −1.25 or 17/6. To change an answer, cross it
  out and write the new one beside it. *Choose an option with a cross*, and fill its box to take the cross back.
]))
{{ "" if loop.last else "#pagebreak()" }}
{% endfor %}
