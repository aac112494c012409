(() => {
  const UP = "#2b8cce", DOWN = "#cf7500", GREY = "#888888";
  const count = (n) => n.toLocaleString("en-GB");
  const percent = (x) => (100 * x).toFixed(1) + "%";
  const signed = (x, digits) => (x < 0 ? "−" : "+") + Math.abs(x).toFixed(digits);
  const key = (colour, style = "solid") => `<span class="key" style="border-top: 3px ${style} ${colour}"></span>`;

  // Every control has autocomplete off, or after Back it would get its old value and not its results.
  // Words from the data or the reader only ever become an element's text, never its markup.
  const make = (tag, textContent, more = {}) => Object.assign(document.createElement(tag), { textContent }, more);

  // A plot's frame, with functions that turn data into marks on it.
  function plot({ x: [x0, x1], y: [y0, y1], xTicks, yTicks, xLabel, yLabel, width = 320 }) {
    const x = (v) => 58 + ((v - x0) / (x1 - x0)) * (width - 78), y = (v) => 160 - ((v - y0) / (y1 - y0)) * 150;
    const line = (points, colour, more = "") =>
      `<polyline stroke="${colour}" ${more} points="${points.map(([a, b]) => [x(a), y(b)]).join(" ")}"/>`;
    const frame = line([[x0, y1], [x0, y0], [x1, y0]], GREY, 'style="stroke-width: 1"') +
      xTicks.map(([v, text]) => `<text x="${x(v)}" y="176">${text}</text>`).join("") +
      yTicks.map(([v, text]) => `<text class="side" x="53" y="${y(v) + 4}">${text}</text>`).join("") +
      `<text x="${x((x0 + x1) / 2)}" y="195">${xLabel}</text><text transform="translate(13 85) rotate(-90)">${yLabel}</text>`;
    return {
      line,
      dot: (a, b, colour) => `<circle cx="${x(a)}" cy="${y(b)}" r="5" fill="${colour}"/>`,
      draw: (svg, marks) => {
        svg.setAttribute("viewBox", `0 0 ${width} 200`);
        svg.innerHTML = frame + marks;
      },
      at: (svg, event) => {
        const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
        return x0 + ((point.x - 58) / (width - 78)) * (x1 - x0);
      },
    };
  }

  function reader(box, { text, corpora, unspaced }) {
    // As helpers.tokenise does. A character of a script without spaces is never a part of a word.
    const alone = new RegExp(`${unspaced}[\\p{Mn}\\p{Mc}]*|[\\ufe00-\\ufe0f\\u{e0100}-\\u{e01ef}]`, "gu");
    const tokenise = (typed) => typed.replace(/[‘’ʼ]/g, "'").normalize("NFC").replaceAll("İ", "i")
      .toLowerCase().replace(alone, " ").match(/[\p{L}\p{N}\p{Mn}\p{Mc}_']+/gu) ?? [];

    box.innerHTML = `<label>Type or paste any text<textarea rows="2" autocomplete="off"></textarea></label>
      <p class="words" tabindex="0" role="group" aria-label="Its stop words"></p>
      <p class="note" role="status" data-quoted></p>
      <div role="radiogroup" aria-label="Corpus"></div>
      <p class="note">Choose a corpus to colour the words by its counts:
        ${key(DOWN)}leans towards “<span data-class></span>”, ${key(UP)}towards “<span data-class></span>”.</p>`;
    const input = box.querySelector("textarea");
    input.value = text;
    const rows = corpora.map(({ name }, index) => {
      const row = make("label", "", { className: "verdict" });
      row.append(make("input", "", { type: "radio", name: "corpus", checked: !index, autocomplete: "off" }), make("span", name));
      row.insertAdjacentHTML("beforeend", '<span class="lean"><i></i></span><output aria-live="off"></output>');
      return box.querySelector("[role=radiogroup]").appendChild(row);
    });

    box.oninput = () => {
      const isStopWord = (word) => Object.hasOwn(corpora[0].weights, word), typed = tokenise(input.value);
      const words = typed.filter(isStopWord);
      const quoted = typed.find((word) => !isStopWord(word) && isStopWord(word.replace(/^'+|'+$/g, "")));
      box.querySelector("[data-quoted]").textContent = quoted
        ? `${quoted} is not counted. A single quotation mark is read as an apostrophe, which is part of a word, as in “don't”.`
        : "";
      const scores = corpora.map(({ weights }) => words.reduce((sum, word) => sum + weights[word], 0));
      const reach = Math.max(1, ...scores.map(Math.abs));
      rows.forEach((row, index) => {
        const score = scores[index], width = (50 * Math.abs(score)) / reach, output = row.querySelector("output");
        row.querySelector("i").style = `left: ${score > 0 ? 50 : 50 - width}%; width: ${width}%; background: ${score > 0 ? UP : DOWN}`;
        output.textContent = score ? `${corpora[index].classes[+(score > 0)]} ${signed(score, 2)}` : "no evidence";
        output.dataset.score = score;
      });
      const { weights, classes } = corpora[rows.findIndex((row) => row.firstChild.checked)];
      box.querySelectorAll("[data-class]").forEach((name, side) => (name.textContent = classes[side]));
      const marks = words.slice(0, 2000).flatMap((word) => {
        const strength = Math.round(25 + 110 * Math.min(1, Math.abs(weights[word]) / 0.4)).toString(16);
        const style = `background: ${weights[word] > 0 ? UP : DOWN}${strength}`;
        return [make("mark", word, { title: signed(weights[word], 2), style }), " "];
      });
      box.querySelector(".words").replaceChildren(...(words.length ? marks : ["It has no stop words."]));
    };
  }

  function threshold(box, { tally }) {
    // Each row of the tally is a score, and how many negative and positive texts have it.
    let texts = 0, positives = 0;
    const walk = tally.map(([score, no, yes]) => ({ score, passed: (texts += no + yes), met: (positives += yes) }));
    const finite = walk.filter(({ score, passed }) => Math.abs(score) < 1e9 && passed >= 0.005 * texts);
    const edge = Math.max(0, -finite[0]?.score || 0, finite.find(({ passed }) => passed >= 0.995 * texts)?.score ?? 0);
    const reach = Math.ceil(edge) || 1, BINS = 40, heaps = [Array(BINS).fill(0), Array(BINS).fill(0)];
    for (const [score, ...sizes] of tally.filter(([score]) => Math.abs(score) < reach)) {
      sizes.forEach((size, side) => (heaps[side][Math.floor(((score / reach + 1) * BINS) / 2)] += size));
    }
    const top = Math.max(1, ...heaps.flat()), shares = [0, 0.5, 1].map((v) => [v, v]);
    const left = plot({ x: [-reach, reach], y: [0, top], xLabel: "Log likelihood ratio", yLabel: "Test texts",
      xTicks: [[-reach, `−${reach}`], [0, 0], [reach, reach]], yTicks: [[0, 0], [top, top]] });
    const right = plot({ x: [0, 1], y: [0, 1], xTicks: shares, yTicks: shares,
      xLabel: "Fraction retained", yLabel: "Positives found" });
    const steps = (heap) => heap.flatMap((size, bin) => [bin, bin + 1].map((at) => [reach * ((2 * at) / BINS - 1), size]));
    const histograms = left.line(steps(heaps[0]), DOWN, 'stroke-dasharray="4 2"') + left.line(steps(heaps[1]), UP);
    const sparse = walk.filter((_, index) => index % Math.ceil(walk.length / 300) === 0);
    const curve = right.line([[0, 0], [1, 1]], GREY, 'stroke-dasharray="2 3"') +
      right.line([[0, 0], ...sparse.map(({ passed, met }) => [passed / texts, met / positives]), [1, 1]], "#029e73");

    box.innerHTML = `<label>Drag the threshold: <b></b>
        <input type="range" min="${-reach}" max="${reach}" step="${reach / 50}" value="0" autocomplete="off"></label>
      <p class="note">${key(UP)}positive texts &nbsp; ${key(DOWN, "dashed")}negative texts</p>
      <div class="beside" aria-hidden="true"><svg></svg><svg></svg></div><div role="status"></div>`;
    const slider = box.querySelector("input"), pictures = box.querySelectorAll("svg");
    box.oninput = () => {
      const cut = +slider.value, { passed, met } = walk.findLast(({ score }) => score <= cut) ?? { passed: 0, met: 0 };
      const accuracy = (passed - met + positives - met) / texts;
      box.querySelector("b").textContent = signed(cut, 2);
      left.draw(pictures[0], histograms + left.line([[cut, 0], [cut, top]], "currentcolor"));
      right.draw(pictures[1], curve + right.dot(passed / texts, met / positives, "currentcolor"));
      box.querySelector("[role=status]").innerHTML = `<p>Left of the line lie ${count(passed)} texts, or
        ${percent(passed / texts)} of them. They hold <b data-name="met">${count(met)}</b> of the ${count(positives)}
        positives, or ${percent(met / positives)}. Call them negative and the rest positive, and
        <b data-name="accuracy">${percent(accuracy)}</b> of the answers are right.</p>`;
    };
    pictures[0].onpointerdown = pictures[0].onpointermove = (event) => {
      if (!event.buttons) return;
      slider.value = left.at(pictures[0], event);
      box.oninput();
    };
  }

  for (const box of document.querySelectorAll(".explorable:empty")) {
    ({ reader, threshold })[box.dataset.kind](box, JSON.parse(box.dataset.given));
    box.oninput();
  }
})();
