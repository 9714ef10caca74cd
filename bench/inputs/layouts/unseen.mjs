// Layouts that were written after the rules of `blocks` were settled. Never adjust the rules to these.
import { block, field, link, links, list, page, picture, rows, text, times, words } from "./parts.mjs";

export default {
  recipe: page(
    `.bar{display:flex;gap:30px;padding:18px 120px;border-bottom:3px solid #e63}.w{display:grid;grid-template-columns:760px 300px;gap:50px;justify-content:center}.two{display:grid;grid-template-columns:1fr 2fr;gap:30px}.ad{background:#eee;margin:30px 0;padding:10px}.by{background:#fff4ec;padding:20px}.foot{background:#322;color:#fff;padding:40px 120px;margin-top:40px}`,
    `<div class="bar" ${block()}>${picture(110, 30)}${links(6)}</div><div class="w"><div>
    <div ${block()}><h1>${words(4)}</h1>${text(1, 25)}${picture(760, 380)}</div>
    <div class="two"><div ${block()}><h2>${words(1)}</h2>${list(9)}</div><div ${block()}><h2>${words(1)}</h2><ol>${times(5, () => `<li>${text(1, 25)}`)}</ol></div></div></div>
    <div><div class="ad" ${block()}>${picture(280, 250)}</div><div class="by" ${block()}>${picture(80, 80)}<h3>${words(2)}</h3>${text(1, 25)}</div></div></div>
    <div class="foot" ${block()}>${words(9)}</div>`,
  ),
  video: page(
    `body{background:#0f0f0f;color:#eee}a{color:#eee}#m{display:flex;justify-content:space-between;padding:12px 24px}#c{display:flex;gap:24px;padding:12px 24px}#p{width:880px}.d{background:#272727;border-radius:12px;padding:4px 14px}.k,.n{display:flex;gap:12px;margin:14px 0}`,
    `<div id="m" ${block()}>${picture(90, 24)}<input size="60">${picture(30, 30)}</div><div id="c"><div id="p">${picture(880, 495, block())}
    <div ${block()}><h2>${words(8)}</h2><p>${link(2)} <button>${words(1)}</button></p></div><div class="d" ${block()}>${text(2, 25)}</div>
    <div ${block()}><h3>${words(1)}</h3>${times(5, () => `<div class="k">${picture(40, 40)}<div><b>${words(2)}</b><br>${words(22)}</div></div>`)}</div></div>
    <div ${block()}>${times(9, () => `<div class="n">${picture(168, 94)}<div>${link(6)}<br><small>${words(2)}</small></div></div>`)}</div></div>`,
  ),
  repository: page(
    `header{background:#24292f;color:#fff;padding:16px 32px}header a{color:#fff;margin:0 8px}.h{background:#f6f8fa;padding:12px 32px;border-bottom:1px solid #ddd}.w{display:flex;gap:28px;padding:24px 60px}.b{border:1px solid #d0d7de;border-radius:6px;margin-bottom:20px;padding:0 16px}table{width:100%;text-align:left}.s{flex:0 0 290px}.s>div{border-bottom:1px solid #ddd;padding-bottom:12px}`,
    `<header ${block()}><input>${links(5)}</header><div class="h" ${block()}><h3>${link()} / ${link()}</h3><nav>${links(6)}</nav></div><div class="w"><div>
    <div class="b" ${block()}><table>${rows(8, 3)}</table></div><div class="b" ${block()}><h1>${words(2)}</h1>${text(2)}<h2>${words(1)}</h2><pre>${words(5)}</pre>${text(1)}</div></div>
    <div class="s">${times(3, () => `<div ${block()}><h4>${words(1)}</h4>${text(1, 12)}</div>`)}</div></div><footer ${block()} style="padding:30px 60px">${links(8)}</footer>`,
  ),
  timeline: page(
    `body{background:#f0f2f5}.w{display:grid;grid-template-columns:260px 600px 300px;gap:30px;justify-content:center;padding-top:76px}.t{position:fixed;inset:0 0 auto;background:#fff;padding:14px;box-shadow:0 1px 3px #0003}.c{background:#fff;border-radius:8px;padding:14px;margin-bottom:16px}.x{display:flex;justify-content:space-around;border-top:1px solid #ddd;padding-top:8px}`,
    `<div class="t" ${block()}>${picture(36, 28)} <input></div><div class="w"><div ${block()}>${times(8, () => `<p>${picture(20, 20)} ${link()}</p>`)}</div><div>
    <div class="c" ${block()}><textarea cols="60"></textarea></div>
    ${times(4, (n) => `<div class="c" ${block()}><div>${picture(36, 36)} <b>${words(2)}</b></div>${text(1, 25)}${n % 2 ? picture(570, 320) : ""}<div class="x">${links(3)}</div></div>`)}</div>
    <div>${times(2, () => `<div class="c" ${block()}><b>${words(2)}</b>${list(4)}</div>`)}</div></div>`,
  ),
  checkout: page(
    `.l{text-align:center;padding:24px;border-bottom:1px solid #ddd}.s{display:flex;gap:60px;justify-content:center;list-style:none}.w{display:flex;gap:70px;justify-content:center}fieldset{width:520px;margin-bottom:24px}.o{background:#fafafa;border:1px solid #ddd;padding:20px;width:320px;align-self:start}`,
    `<div class="l" ${block()}>${picture(150, 40)}</div><ol class="s" ${block()}>${times(4, () => `<li>${words(1)}`)}</ol><div class="w">
    <form ${block()}>${times(2, () => `<fieldset><legend>${words(2)}</legend>${times(4, field)}</fieldset>`)}<button>${words(2)}</button></form>
    <div class="o" ${block()}><h3>${words(2)}</h3><table>${rows(4, 2)}</table><h3>£61</h3></div></div><p ${block()} style="text-align:center;margin:50px">${links(3)}</p>`,
  ),
  university: page(
    `.u{background:#602;text-align:right;padding:6px 60px}.u a,.n a{color:#fff}.h{padding:20px 60px}.n{background:#333;padding:12px 60px;word-spacing:30px}.b{height:300px;background:linear-gradient(90deg,#975,#ca8);padding:60px;color:#fff}.r{overflow:hidden;padding:30px 50px}.r>div{float:left;width:30%;margin:0 1.5%}.z{background:#eee;display:flex;justify-content:space-around;padding:40px;text-align:center}.f{background:#222;color:#ccc;display:flex;justify-content:space-around;padding:30px}`,
    `<div class="u" ${block()}>${links(5)}</div><div class="h" ${block()}>${picture(280, 60)}</div><div class="n" ${block()}>${links(7)}</div>
    <div class="b" ${block()}><h1>${words(5)}</h1>${text(1, 12)}</div>
    <div class="r">${times(3, () => `<div ${block()}><div style="font-size:24px">${words(1)}</div>${times(3, () => `<p>${link(6)}<br><small>${words(2)}</small></p>`)}</div>`)}</div>
    <div class="z" ${block()}>${times(4, () => `<div><div style="font-size:48px">120</div>${words(2)}</div>`)}</div>
    <div class="f">${times(3, () => `<div ${block()}><b>${words(1)}</b>${text(4, 2)}</div>`)}</div>`,
  ),
  jobs: page(
    `header{padding:16px 100px;display:flex;justify-content:space-between}.q{background:#147;padding:40px 100px;color:#fff}.w{display:flex;gap:40px;padding:24px 100px}aside{width:240px}ul.j{flex:1;list-style:none;margin:0;padding:0}.j>li{border:1px solid #ccd;padding:4px 18px;margin-bottom:12px;display:flex;gap:18px;align-items:center}footer{border-top:1px solid #ccc;padding:24px 100px}`,
    `<header ${block()}><b>${words(1)}</b><div>${links(3)}</div></header><div class="q" ${block()}><h1>${words(4)}</h1><input size="40"> <input> <button>${words(1)}</button></div>
    <div class="w"><aside>${times(2, () => `<div ${block()}><h4>${words(2)}</h4>${list(5, 1)}</div>`)}</aside>
    <ul class="j">${times(6, () => `<li ${block()}>${picture(56, 56)}<div><h3>${link(4)}</h3>${text(1, 16)}</div></li>`)}</ul></div><footer ${block()}>${links(6)}</footer>`,
  ),
  essay: page(
    `body{font:20px/1.7 serif}.t{display:flex;justify-content:space-between;padding:16px 30px;font:14px sans-serif}article,.a,.m{width:680px;margin:40px auto}blockquote{font-size:28px;border-left:3px solid;padding-left:20px}.a{display:flex;gap:20px;border-top:1px solid #ccc;padding-top:20px}.m{background:#f5f5f5;padding:24px;box-sizing:border-box}`,
    `<div class="t" ${block()}><b>${words(1)}</b><span>${links(3)}</span></div>
    <article ${block()}><h1>${words(7)}</h1><div>${words(4)}</div>${text(2, 60)}<figure>${picture(600, 300)}<figcaption>${words(8)}</figcaption></figure><h2>${words(3)}</h2>${text(2, 60)}<blockquote>${words(14)}</blockquote>${text(1, 60)}</article>
    <div class="a" ${block()}>${picture(72, 72)}<div><b>${words(2)}</b><br>${words(18)}</div></div><div class="m" ${block()}><h3>${words(4)}</h3><input> <button>${words(1)}</button></div>`,
  ),
  board: page(
    `body{background:#07b}.t{background:#059;color:#fff;padding:10px 16px}.w{display:flex;gap:12px;padding:16px;align-items:start}.l{background:#ebecf0;width:240px;padding:8px;border-radius:6px}.l div{background:#fff;padding:8px;margin-top:8px;box-shadow:0 1px 1px #0004}`,
    `<div class="t" ${block()}><b>${words(2)}</b> <input></div>
    <div class="w">${times(5, (n) => `<div class="l" ${block()}><b>${words(1)}</b>${times(2 + ((n * 3) % 5), () => `<div>${words(7)}</div>`)}</div>`)}</div>`,
  ),
  statistics: page(
    `body{margin:0 140px;font-size:14px}#h{border-bottom:6px solid #085;padding:20px 0}#t a{display:inline-block;background:#ded;padding:8px 20px}table{border-collapse:collapse;width:100%;margin:20px 0}tr:nth-child(odd){background:#f2f2f2}td,th{padding:4px;text-align:left}#n{font-size:12px;margin:30px 0}#f{border-top:1px solid #999;padding:14px 0}`,
    `<div id="h" ${block()}>${picture(240, 50)}</div><div id="t" ${block()}>${links(6)}</div><div ${block()}><h1>${words(6)}</h1>${text(1, 50)}</div>
    <table ${block()}>${rows(18, 7)}</table><div id="n" ${block()}><b>${words(1)}</b>${text(3, 18)}</div><div id="f" ${block()}>${links(5, " | ")}</div>`,
  ),
  restaurant: page(
    `body{background:#fbf7ef;text-align:center;font-family:serif}.c{height:70vh;background:linear-gradient(#321,#753);color:#fff;display:grid;place-content:center}nav{padding:20px;word-spacing:40px}.m{display:grid;grid-template-columns:420px 420px;gap:30px 90px;justify-content:center;margin:50px 0}.m p{display:flex;justify-content:space-between}.v{display:flex;justify-content:center;gap:60px;background:#fff;padding:50px}`,
    `<nav ${block()}>${links(5)}</nav><div class="c" ${block()}><h1>${words(2)}</h1>${text(1, 6)}</div>
    <div class="m">${times(4, () => `<section ${block()}><h2>${words(1)}</h2>${times(4, () => `<p><span>${words(4)}</span><span>£11</span></p>`)}</section>`)}</div>
    <div class="v"><div ${block()}><h3>${words(2)}</h3>${text(4, 3)}</div><div ${block()}><h3>${words(2)}</h3>${picture(380, 200)}</div></div><p ${block()}>${words(5)}</p>`,
  ),
  portal: page(
    "body{font:13px sans-serif}div{position:absolute;box-sizing:border-box}.b{border:1px solid #9ab;padding:0 10px}",
    `<div style="left:180px;top:10px;width:1000px;height:70px" ${block()}>${picture(180, 50)} <input size="60"> <button>${words(1)}</button></div>
    <div style="left:180px;top:95px;width:150px" ${block()}>${links(16, "<br>")}</div>
    <div class="b" style="left:345px;top:95px;width:500px;height:290px" ${block()}><h3>${words(3)}</h3>${picture(200, 130, 'align="left"')}${text(2, 35)}</div>
    <div class="b" style="left:345px;top:400px;width:500px;height:220px" ${block()}><h3>${words(1)}</h3>${list(7, 7)}</div>
    <div style="left:860px;top:95px" ${block()}>${picture(300, 250)}</div>
    <div class="b" style="left:860px;top:400px;width:300px;height:220px" ${block()}><h3>${words(1)}</h3><table>${rows(5, 3)}</table></div>
    <div style="left:180px;top:650px;width:1000px;text-align:center" ${block()}>${links(7, " - ")}</div>`,
  ),
};
