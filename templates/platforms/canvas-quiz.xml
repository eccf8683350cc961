<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ quiz }}" title="{{ title }}">
<section ident="root_section">
{% for group in groups %}
{% set section = quiz ~ "_" ~ loop.index %}
<section ident="{{ section }}" title="{{ group.title }}">
<selection_ordering><selection><selection_number>1</selection_number><selection_extension><points_per_item>{{ group.points }}</points_per_item></selection_extension></selection></selection_ordering>
{% for item in group["variants"] %}
{% set ask = item["ask"] %}
{% set ident = section ~ "_" ~ loop.index %}
<item ident="{{ ident }}" title="{{ group["title"] }}">
<itemmetadata><qtimetadata>
<qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>{{ "essay" if item["is_essay"] else "numerical" if ask.fields else "multiple_answers" if ask.several else "multiple_choice" }}_question</fieldentry></qtimetadatafield>
<qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>{{ group["points"] }}</fieldentry></qtimetadatafield>
</qtimetadata></itemmetadata>
<presentation>
<material><mattext texttype="text/html">{{ item["text"] }}
{%- if ask.fields and not item["is_essay"] %}&lt;p&gt;{% if item["field"] %}&lt;strong&gt;Enter only this number: {{ item["field"]|e|forceescape }}.&lt;/strong&gt; {% endif %}{{ item["rule"] }}&lt;/p&gt;{% endif %}</mattext></material>
{% if item["is_essay"] %}
<response_str ident="response1" rcardinality="Single"><render_fib><response_label ident="answer1" rshuffle="No"/></render_fib></response_str>
{% elif ask.fields %}
<response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib></response_str>
{% else %}
<response_lid ident="response1" rcardinality="{{ 'Multiple' if ask.several else 'Single' }}"><render_choice>
{% for letter, text in ask.options %}
<response_label ident="{{ ident }}_{{ letter }}"><material><mattext texttype="text/html">{{ letter|e|forceescape }}{{ ": " if text else "" }}{{ text|tex_html(true)|forceescape }}</mattext></material></response_label>
{% endfor %}
</render_choice></response_lid>
{% endif %}
</presentation>
<resprocessing><outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
<respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>
{% if item["is_essay"] %}
<respcondition continue="No"><conditionvar><other/></conditionvar></respcondition>
{% elif ask.fields %}
{% for key, low, high in item["ranges"] %}
<respcondition continue="No"><conditionvar><or><varequal respident="response1">{{ key }}</varequal><and><vargte respident="response1">{{ low }}</vargte><varlte respident="response1">{{ high }}</varlte></and></or></conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>
{% endfor %}
{% else %}
<respcondition continue="No"><conditionvar>{% if ask.several %}<and>{% endif %}
{% for letter, _ in ask.options %}
{% if loop.index0 in item["right"] %}<varequal respident="response1">{{ ident }}_{{ letter }}</varequal>
{% elif ask.several %}<not><varequal respident="response1">{{ ident }}_{{ letter }}</varequal></not>
{% endif %}
{% endfor %}
{% if ask.several %}</and>{% endif %}</conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>
{% endif %}
</resprocessing>
<itemfeedback ident="general_fb"><flow_mat><material><mattext texttype="text/html">{{ item["feedback"] }}</mattext></material></flow_mat></itemfeedback>
</item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
