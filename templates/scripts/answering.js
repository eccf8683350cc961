{# All that `answerForm` needs. #}
{% include "scripts/spelling.js" %}
{% include "scripts/reader.js" %}
{% include "scripts/sets.js" %}
{% include "scripts/formula.js" %}
{% include "scripts/readings.js" %}
{% include "scripts/form.js" %}
