<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ quiz }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
<title>{{ title }}</title>
<description>Each question stands alone and has its own numbers.</description>
<quiz_type>assignment</quiz_type>
<points_possible>{{ points }}</points_possible>
<allowed_attempts>1</allowed_attempts>
<shuffle_answers>false</shuffle_answers>
<show_correct_answers>false</show_correct_answers>
</quiz>
