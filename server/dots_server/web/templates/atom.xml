<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ atom.id.urn }}</id>
  <title type="text">Dots: news for {{ atom.owner.name }}</title>
  <updated>{{ moment(atom.entries[0].at if atom.entries else now) }}</updated>
  <author><name>Dots</name></author>
  <link href="{{ site }}/"/>
  {% for entry in atom.entries %}
  <entry>
    <id>{{ atom.id_of(entry).urn }}</id>
    <title type="text">{{ entry.title }}</title>
    <updated>{{ moment(entry.at) }}</updated>
    <link href="{{ site }}{{ '/watch/%d' % entry.game_id if entry.game_id else '/lobby' }}"/>
    <summary type="text">{{ entry.text }}</summary>
  </entry>
  {% endfor %}
</feed>
