{# A few lines for each student or version, in the order of the seats. #}
#set document(title: {{ (title ~ ": marking key")|quoted }}, date: none)
#set page(paper: "{{ paper }}", margin: (x: 14mm, top: 18mm, bottom: 14mm),
  header: context [#strong({{ (title ~ ": marking key")|quoted }}) · not for students #h(1fr) #counter(page).display()])
#set text(size: 9pt, lang: "en")
#set par(leading: 0.55em)
#let key(label, value) = [#box[#strong(label)#h(0.35em)#value]#h(0.8em) ]
{% for holder, seat, answers in keys %}
#block(breakable: false, width: 100%, inset: (top: 4pt), stroke: (top: 0.4pt), above: 0.8em)[
#text(size: 10pt, weight: "bold", {{ [holder.name, holder.id, "seat " ~ seat if seat]|select|join(" · ")|quoted }})#linebreak()
{%- for label, value in answers.items() %}#key({{ label|quoted }}, {{ value|replace("-", "−")|quoted }}){% endfor %}]
{% endfor %}
