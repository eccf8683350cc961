<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for category in categories %}
<question type="category"><category><text>{{ category.path }}</text></category></question>
{% for question in category.questions %}
<question type="{{ category.kind }}">
<name><text>{{ category.title }} {{ "%03d"|format(loop.index) }}</text></name>
<questiontext format="html"><text>{{ question.text }}</text>
{% for name, content in question.files.items() %}<file name="{{ name }}" path="/" encoding="base64">{{ content }}</file>{% endfor %}
</questiontext>
<generalfeedback format="html"><text>{{ question.feedback }}</text>
{% for name, content in question.feedback_files.items() %}<file name="{{ name }}" path="/" encoding="base64">{{ content }}</file>{% endfor %}
</generalfeedback>
{% if category.kind == "essay" %}
<defaultgrade>{{ question.points }}</defaultgrade>
<responseformat>plain</responseformat>
<responsefieldlines>5</responsefieldlines>
<graderinfo format="html"><text>{{ question.feedback }}</text></graderinfo>
{% endif %}
</question>
{% endfor %}
{% endfor %}
</quiz>
