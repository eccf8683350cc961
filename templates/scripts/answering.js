{# All that `answerForm` needs. #}
{% include "scripts/reader.js" %}
{% include "scripts/readings.js" %}
{% include "scripts/form.js" %}
