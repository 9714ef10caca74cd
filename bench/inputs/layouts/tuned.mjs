// The layouts that `blocks` was adjusted on.
import { block, field, link, links, list, page, picture, rows, text, times, words } from "./parts.mjs";

const BAR = "display:flex;justify-content:space-between;align-items:center;padding:14px 40px";

export default {
  blog: page(
    `header{background:#223;color:#fff;padding:30px 80px}nav{background:#dde;padding:10px 80px;word-spacing:20px}.w{display:flex;gap:50px;padding:30px 80px}article{flex:1}aside{width:280px}footer{background:#eee;padding:20px 80px}`,
    `<header ${block()}><h1>${words(3)}</h1><p>${words(7)}</p></header><nav ${block()}>${links(6)}</nav><div class="w">
    <article ${block()}><h2>${words(6)}</h2>${text(2)}${picture(600, 260)}<h3>${words(3)}</h3>${text(3)}</article>
    <aside>${times(3, () => `<div ${block()}><h3>${words(1)}</h3>${list(4)}</div>`)}</aside></div><footer ${block()}>${words(8)}</footer>`,
  ),
  landing: page(
    `.top{${BAR}}.hero{background:linear-gradient(#46a,#8be);color:#fff;text-align:center;padding:110px}.f{display:flex;gap:60px;padding:70px 120px}.f div{flex:1}.cta{background:#fe9;text-align:center;padding:60px}.end{background:#222;color:#ccc;padding:30px}`,
    `<div id="root"><div class="top" ${block()}><b>${words(1)}</b><span>${links(5)}</span></div>
    <div class="hero" ${block()}><h1>${words(5)}</h1>${text(1, 14)}<button>${words(2)}</button></div>
    <div class="f">${times(3, () => `<div ${block()}>${picture(56, 56)}<h3>${words(2)}</h3>${text(1, 20)}</div>`)}</div>
    <div class="cta" ${block()}><h2>${words(5)}</h2><input> <button>${words(1)}</button></div><div class="end" ${block()}>${words(6)}</div></div>`,
  ),
  shop: page(
    `header{${BAR};border-bottom:1px solid #ccc}.w{display:grid;grid-template-columns:220px 1fr;gap:30px;padding:20px 40px}.g{display:grid;grid-template-columns:repeat(4,1fr);gap:18px}.c{border:1px solid #ddd;padding:12px}label{display:block}footer{padding:30px 40px;background:#f3f3f3}`,
    `<header ${block()}>${picture(120, 36)}<input size="50"><span>${links(3)}</span></header><div class="w">
    <form ${block()}>${times(2, () => `<h4>${words(1)}</h4>${times(5, () => `<label><input type="checkbox"> ${words(1)}</label>`)}`)}</form>
    <div><div class="g">${times(8, () => `<div class="c" ${block()}>${picture(210, 160)}<div>${link(3)}</div><b>£12.50</b></div>`)}</div>
    <p style="text-align:center" ${block()}>${times(6, (n) => `<a href="#">${n + 1}</a> `)}</p></div></div><footer ${block()}>${links(7, " · ")}</footer>`,
  ),
  tables1999: page(
    "body{font:14px serif}td{vertical-align:top}",
    `<table width="900" align="center" cellpadding="10"><tr><td colspan="3" bgcolor="#003366" ${block()}>${picture(468, 60)}</td></tr><tr>
    <td width="150" bgcolor="#ccccff" ${block()}>${links(12, "<br>")}</td>
    <td ${block()}><font size="5"><b>${words(4)}</b></font><br><br>${times(4, () => `${words(55)}.<br><br>`)}</td>
    <td width="160"><table border="1" ${block()}><tr><td bgcolor="#ffcc00">${words(1)}</td></tr><tr><td>${words(22)}</td></tr></table><br>
    <table border="1" ${block()}><tr><td bgcolor="#ffcc00">${words(1)}</td></tr><tr><td>${links(5, "<br>")}</td></tr></table></td></tr>
    <tr><td colspan="3" align="center" ${block()}><hr>${links(5, " | ")}<br>${words(5)}</td></tr></table>`,
  ),
  manual: page(
    `header{background:#111;color:#fff;${BAR}}.w{display:flex}nav{width:250px;background:#f5f5f7;padding:20px}main{flex:1;padding:10px 50px}.toc{width:190px;padding:20px}pre{background:#eee;padding:14px}.note{background:#def;border-left:4px solid #48c;padding:12px}`,
    `<header ${block()}><b>${words(2)}</b><input></header><div class="w"><nav ${block()}>${times(3, () => `<b>${words(1)}</b>${list(5)}`)}</nav>
    <main ${block()}><h1>${words(3)}</h1>${times(3, () => `<h2>${words(2)}</h2>${text(2, 30)}<pre>${words(6)}\n${words(4)}</pre>`)}<div class="note">${words(20)}</div></main>
    <div class="toc" ${block()}><b>${words(3)}</b>${list(4, 1)}</div></div>`,
  ),
  dashboard: page(
    `body{background:#eef0f4;display:flex}.s{width:210px;background:#234;color:#fff;padding:20px;min-height:728px}.s a{display:block;color:#fff;padding:8px}.m{flex:1}.t{background:#fff;${BAR}}.r{display:flex;gap:20px;margin:20px}.p{background:#fff;border-radius:8px;padding:16px;flex:1}table{width:100%}`,
    `<div class="s" ${block()}><h2>${words(1)}</h2>${links(7)}</div><div class="m"><div class="t" ${block()}><span>${words(2)}</span>${picture(32, 32)}</div>
    <div class="r">${times(4, () => `<div class="p" ${block()}><div>${words(2)}</div><div style="font-size:30px">4,210</div></div>`)}</div>
    <div class="r"><div class="p" ${block()}><h3>${words(2)}</h3>${picture(480, 280)}</div><div class="p" ${block()}><h3>${words(2)}</h3><table>${rows(9, 4)}</table></div></div></div>`,
  ),
  news: page(
    `.w{width:1180px;margin:auto}h1{text-align:center;font:56px serif;margin:16px}nav{border-block:1px solid;padding:8px;text-align:center;word-spacing:24px}.g{display:grid;grid-template-columns:2fr 1fr 1fr;gap:28px;margin:24px 0}.l{display:flex;gap:28px;border-top:2px solid;padding-top:16px}.l>*{flex:1}footer{margin:40px 0;color:#666}`,
    `<div class="w"><h1 ${block()}>${words(2)}</h1><nav ${block()}>${links(9)}</nav><div class="g">
    <article ${block()}>${picture(560, 320)}<h2>${words(8)}</h2>${text(1, 30)}</article>
    <div>${times(3, () => `<article ${block()}><h3>${words(6)}</h3>${text(1, 12)}</article>`)}</div>
    <section ${block()}><h3>${words(2)}</h3>${list(7, 5)}</section></div>
    <div class="l">${times(4, () => `<article ${block()}>${picture(270, 150)}<h4>${words(6)}</h4></article>`)}</div><footer ${block()}>${words(9)}</footer></div>`,
  ),
  results: page(
    `.h{padding:20px 40px;border-bottom:1px solid #ddd}.w{display:flex;gap:80px;padding:10px 160px}.r{width:620px}.r div{margin:26px 0}.r a{font-size:20px}.k{border:1px solid #ddd;border-radius:8px;width:320px;padding:16px;align-self:start;margin-top:26px}.f{background:#f2f2f2;padding:16px 160px}`,
    `<div class="h" ${block()}>${picture(90, 30)} <input size="70"></div><div class="w">
    <div class="r" ${block()}>${times(7, () => `<div>${link(5)}<br><small>${words(2)}</small><br>${words(20)}</div>`)}</div>
    <div class="k" ${block()}>${picture(320, 160)}<h2>${words(2)}</h2>${text(1, 35)}</div></div><div class="f" ${block()}>${links(4)}</div>`,
  ),
  forum: page(
    `body{background:#d8dfe8}#p{width:1100px;margin:auto}#h{background:#357;color:#fff;padding:20px}.post{background:#fff;margin:10px 0;overflow:hidden;border:1px solid #abc}.u{float:left;width:150px;padding:12px}.b{margin-left:180px;padding:4px 12px}form{background:#fff;padding:16px}`,
    `<div id="p"><div id="h" ${block()}><h1>${words(2)}</h1>${links(4)}</div><div ${block()} style="padding:10px 0">${links(3, " » ")}</div>
    ${times(4, (n) => `<div class="post" ${block()}><div class="u">${picture(64, 64)}<br>${link()}<br>${words(2)}</div><div class="b">${text(1 + (n % 2), 40)}</div></div>`)}
    <form ${block()}><h3>${words(2)}</h3><textarea cols="90" rows="5"></textarea><br><button>${words(1)}</button></form></div>`,
  ),
  signIn: page(
    `body{background:#f0f2f5}.w{display:flex;gap:120px;justify-content:center;padding:130px 0}.c{background:#fff;padding:24px;box-shadow:0 2px 8px #0003}footer{background:#fff;padding:30px 200px}`,
    `<div class="w"><div ${block()} style="width:420px"><h1>${words(1)}</h1>${text(1, 14)}</div>
    <div class="c" ${block()}><form>${times(2, field)}<button>${words(1)}</button></form><hr>${link(3)}</div></div><footer ${block()}>${links(10)}<br>${links(8)}</footer>`,
  ),
  pricing: page(
    `nav{${BAR}}.i{text-align:center;padding:40px}.g{display:flex;gap:24px;justify-content:center}.c{width:300px;border:1px solid #ccc;border-radius:10px}.c h3{background:#eef;margin:0;padding:16px}.c div{padding:16px}.q{width:760px;margin:70px auto}footer{display:flex;gap:140px;background:#123;color:#fff;padding:40px 200px}footer a{color:#fff}`,
    `<nav ${block()}><b>${words(1)}</b><div>${links(4)}</div></nav><div class="i" ${block()}><h1>${words(3)}</h1>${text(1, 12)}</div>
    <div class="g">${times(3, () => `<div class="c" ${block()}><h3>${words(1)}</h3><div><h2>£9</h2>${list(5)}<button>${words(2)}</button></div></div>`)}</div>
    <div class="q" ${block()}><h2>${words(3)}</h2>${times(4, () => `<h4>${words(6)}?</h4>${text(1, 22)}`)}</div>
    <footer>${times(3, () => `<div ${block()}><h4>${words(1)}</h4>${list(4, 1)}</div>`)}</footer>`,
  ),
  encyclopedia: page(
    `#s{position:absolute;left:0;top:0;width:160px;padding:10px;font-size:13px}#t{margin-left:190px;padding:10px;text-align:right}#c{margin-left:190px;border:1px solid #ace;padding:0 24px}.i{float:right;border:1px solid #aaa;background:#f8f9fa;margin:0 0 16px 20px;width:280px}h1,h2{border-bottom:1px solid #aaa}#f{margin-left:190px;padding:16px;font-size:12px}`,
    `<div id="t" ${block()}>${links(5)}</div><div id="c"><h1 ${block("text")}>${words(2)}</h1><table class="i" ${block()}>${rows(9, 2)}</table>
    <div ${block("text")}>${text(3)}${times(2, () => `<h2>${words(1)}</h2>${text(2)}`)}</div></div>
    <div id="s" ${block()}>${picture(130, 130)}${list(6, 1)}${words(1)}${list(5, 1)}</div><div id="f" ${block()}>${text(1, 25)}${links(5)}</div>`,
  ),
  gallery: page(
    `body{background:#111;color:#eee}a{color:#eee}header{${BAR}}.g{display:flex;flex-wrap:wrap;gap:8px;padding:20px 40px}footer{text-align:center;padding:40px}`,
    `<header ${block()}><h2>${words(2)}</h2><nav>${links(4)}</nav></header>
    <div class="g" ${block()}>${times(12, () => `<a href="#">${picture(310, 210)}</a>`)}</div><footer ${block()}>${words(4)}</footer>`,
  ),
  product: page(
    `.a{background:#c33;color:#fff;text-align:center;padding:6px}header{${BAR}}.w{width:1120px;margin:auto}.t{display:flex;gap:50px;margin:20px 0 60px}table{width:100%;border-collapse:collapse}td,th{border:1px solid #ddd;padding:6px}.r{display:flex;gap:20px}section{margin:40px 0}`,
    `<div class="a" ${block()}>${words(7)}</div><header ${block()}>${picture(140, 40)}<div>${links(6)}</div></header><div class="w"><div class="t">
    <div ${block()}>${picture(540, 400)}<br>${times(4, () => picture(90, 70))}</div>
    <div ${block()}><h1>${words(4)}</h1><h2>£84</h2>${text(1, 40)}<select><option>${words(1)}</select> <button>${words(3)}</button></div></div>
    <section ${block()}><h2>${words(1)}</h2><table>${rows(5, 3)}</table></section>
    <section ${block()}><h2>${words(2)}</h2>${times(3, () => `<div><b>${words(2)}</b>${text(1, 28)}</div>`)}</section></div>`,
  ),
  plain: page(
    "body{margin:8px 200px;font-family:serif}",
    `<h1 ${block("top")}>${words(3)}</h1><p ${block("top")}>${links(4, " | ")}</p><hr>
    ${times(3, (n) => `<h2 ${block(`part ${n}`)}>${words(2)}</h2><p ${block(`part ${n}`)}>${words(60)}</p><ul ${block(`part ${n}`)}>${times(3, () => `<li>${link(6)}`)}</ul><hr>`)}
    <address ${block()}>${words(5)}</address>`,
  ),
  mail: page(
    `.t{background:#06c;color:#fff;${BAR}}.w{display:flex;height:700px}.a{width:190px;background:#f3f3f3}.l{width:380px;border-right:1px solid #ccc;overflow:auto}.l>div{padding:10px;border-bottom:1px solid #ddd}.m{flex:1;padding:0 30px}`,
    `<div class="t" ${block()}><b>${words(1)}</b><input size="40"></div><div class="w"><div class="a" ${block()}>${list(7, 1)}</div>
    <div class="l" ${block()}>${times(14, () => `<div><b>${words(2)}</b><div>${words(4)}</div><small>${words(6)}</small></div>`)}</div>
    <div class="m" ${block()}><h2>${words(5)}</h2><div>${words(3)}</div>${text(3, 30)}</div></div>`,
  ),
  stripes: page(
    `header{${BAR};box-shadow:0 1px 4px #0004}section{display:flex;gap:60px;align-items:center;padding:60px 160px}section:nth-of-type(even){background:#f4f1ea;flex-direction:row-reverse}footer{background:#333;color:#fff;padding:30px;text-align:center}`,
    `<header ${block()}><b>${words(2)}</b><nav>${links(5)}</nav></header>
    <main>${times(4, () => `<section ${block()}>${picture(440, 280)}<div><h2>${words(4)}</h2>${text(1, 35)}${link(2)}</div></section>`)}</main>
    <footer ${block()}>${text(2, 7)}</footer>`,
  ),
  council: page(
    `#a{background:#000;color:#fff;padding:12px 190px}#w{width:980px;margin:auto}#l{float:left;width:640px}#r{float:right;width:280px;border-top:3px solid #17b}#f{clear:both;background:#f3f2f1;padding:30px 190px}#k{position:fixed;bottom:0;left:0;right:0;background:#ffd;padding:16px 190px}`,
    `<div id="a" ${block()}><b>${words(2)}</b></div><div id="w"><p ${block()}>${links(3, " › ")}</p>
    <div id="l"><h1 ${block("text")}>${words(5)}</h1><div ${block("text")}>${text(3, 30)}</div><form ${block()}>${times(4, field)}<button>${words(1)}</button></form></div>
    <div id="r" ${block()}><h3>${words(2)}</h3>${list(5, 3)}</div></div><div id="f" ${block()}>${links(6)}${text(1, 12)}</div>
    <div id="k" ${block()}>${words(14)} <button>${words(1)}</button></div>`,
  ),
};
