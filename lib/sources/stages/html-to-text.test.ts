import { expect, test } from 'vitest';
import { htmlToText } from './html-to-text';

test.each([
  ['<p>Fish &amp; chips&nbsp;&#8211; caf&eacute;</p>', 'Fish & chips – café'],
  ['<h1>Title</h1><p>One\n   two</p><p>Three</p>', 'Title\n\nOne two\n\nThree'],
  ['un<b>break</b>able <i>and</i> <u>apart</u>', 'unbreakable and apart'],
  ['<ul><li>a<li>b</ul>c<br>d<br><br>e', 'a\nb\n\nc\nd\n\ne'],
  ['<table><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></table>', 'a b\nc'],
  ['<style>p{}</style>a<script>if (1 < 2) "</p>"</script><!-- x -->b<span hidden>c<p>d</p></span>', 'ab'],
  ['<pre>a\n  b</pre>', 'a\n  b'],
  ['<p>open <b>tags</i> and 1 < 2 &unknown; </div>end<a href="', 'open tags and 1 < 2 &unknown; end'],
  ['&lt;b&gt; &#0; &#xD800;', '<b> \ufffd \ufffd'],
  ['', ''],
])('%j reads as %j', (html, text) => expect(htmlToText(html)).toBe(text));

test('deep nesting does not overflow the stack', () => {
  expect(htmlToText(`${'<div>'.repeat(20_000)}deep`)).toBe('deep');
});
