package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/tty"
)

// grid is skills or cases by conditions. It has no rows if no condition was asked for.
type grid struct {
	// Noun is what a row is called.
	Noun    string
	Columns []string
	Rows    []gridRow
}

// gridRow has a cell for each of the grid's columns, once it comes from Shown.
type gridRow struct {
	Name string
	// Index is its place among the skills or the cases.
	Index int
	Cells []contract.TriedCondition
}

const (
	gridWidth  = 100
	gridLegend = ". holds   X breaks   - untried"
)

// resultLooks has how each result is shown. The tone is the page's class for its colour.
var resultLooks = map[contract.ConditionResult]struct {
	mark  string
	style tty.Style
	tone  string
}{
	contract.ConditionHolds:   {".", tty.Green, "pass"},
	contract.ConditionBreaks:  {"X", tty.Red, "fail"},
	contract.ConditionUntried: {"-", tty.Dim, "note"},
}

func (g *grid) add(index int, name string, tried []contract.TriedCondition) {
	for _, c := range tried {
		if !slices.Contains(g.Columns, c.Name) {
			g.Columns = append(g.Columns, c.Name)
		}
	}
	if len(tried) > 0 {
		g.Rows = append(g.Rows, gridRow{Name: name, Index: index, Cells: tried})
	}
}

func (c Cases) grid() grid {
	g := grid{Noun: c.noun()}
	for i, r := range c.Cases {
		g.add(i, r.Case, r.Conditions)
	}
	return g
}

// cell is untried for a condition that a row lacks, as the rows of merged shards may.
func (r gridRow) cell(name string) contract.TriedCondition {
	if at := slices.IndexFunc(r.Cells, func(c contract.TriedCondition) bool { return c.Name == name }); at >= 0 {
		return r.Cells[at]
	}
	return contract.TriedCondition{Name: name, Result: contract.ConditionUntried}
}

func isBreak(c contract.TriedCondition) bool { return c.Result == contract.ConditionBreaks }

// Shown returns the rows to show: of many, only those with a break.
func (g grid) Shown() (rows []gridRow) {
	for _, r := range g.Rows {
		if len(g.Rows) > fewSkills && !slices.ContainsFunc(r.Cells, isBreak) {
			continue
		}
		row := gridRow{Name: r.Name, Index: r.Index}
		for _, name := range g.Columns {
			row.Cells = append(row.Cells, r.cell(name))
		}
		rows = append(rows, row)
	}
	return rows
}

// gridTotal is how many rows have a result under each condition.
type gridTotal struct {
	Result contract.ConditionResult
	Counts []int
}

// Totals count all rows. A few need none.
func (g grid) Totals() (totals []gridTotal) {
	if len(g.Rows) <= fewSkills {
		return nil
	}
	for _, result := range []contract.ConditionResult{
		contract.ConditionBreaks, contract.ConditionHolds, contract.ConditionUntried,
	} {
		total := gridTotal{Result: result, Counts: make([]int, len(g.Columns))}
		for _, r := range g.Rows {
			for i, name := range g.Columns {
				if r.cell(name).Result == result {
					total.Counts[i]++
				}
			}
		}
		totals = append(totals, total)
	}
	return totals
}

// Omitted says how many rows are not shown, or is "".
func (g grid) Omitted() string {
	if n := len(g.Rows) - len(g.Shown()); n > 0 {
		return count(n, g.Noun) + " with no break not listed"
	}
	return ""
}

// print writes the grid, or for one row a list with the reasons.
func (g grid) print(w io.Writer) {
	if len(g.Rows) == 0 {
		return
	}
	if len(g.Rows) == 1 {
		printConditions(w, g.Rows[0].Cells)
		return
	}
	colours := tty.PaletteFor(w)
	rows := g.Shown()
	t := g.layOut(w, rows)
	fmt.Fprintln(w)
	for _, header := range t.headers {
		t.line("", header, nil)
	}
	for i, r := range rows {
		var marks []string
		var styles []tty.Style
		for _, c := range r.Cells {
			marks = append(marks, resultLooks[c.Result].mark)
			styles = append(styles, resultLooks[c.Result].style)
		}
		t.line(t.names[i], marks, styles)
	}
	for _, total := range g.Totals() {
		t.line("total "+string(total.Result), numerals(total.Counts), nil)
	}
	fmt.Fprintf(w, "%s\n\n", colours.Paint(tty.Dim, strings.TrimSpace(gridLegend+"   "+g.Omitted())))
}

func numerals(counts []int) (words []string) {
	for _, n := range counts {
		words = append(words, strconv.Itoa(n))
	}
	return words
}

// printConditions lists those of one skill or case.
func printConditions(w io.Writer, tried []contract.TriedCondition) {
	const resultWidth = len(contract.ConditionUntried)
	nameWidth := 0
	for _, c := range tried {
		nameWidth = max(nameWidth, len(c.Name))
	}
	for _, c := range tried {
		result := fmt.Sprintf("%-*s", resultWidth, tty.Line(string(c.Result)))
		result = tty.PaletteFor(w).Paint(resultLooks[c.Result].style, result)
		line := strings.TrimSpace(fmt.Sprintf("%s  %-*s  %s", result, nameWidth, tty.Line(c.Name), clipped(c.Reason)))
		fmt.Fprintln(w, tty.Wrap(line, strings.Repeat(" ", resultWidth+nameWidth+4), tty.Width(w)))
	}
}

// gridText is a grid that is laid out for a terminal.
type gridText struct {
	w       io.Writer
	headers [][]string
	names   []string
	// nameWidth is that of the first column, and widths those of the others with the gap before each.
	nameWidth int
	widths    []int
}

// layOut breaks each condition's name at its hyphen, which leaves room for ten and for the names of the rows.
func (g grid) layOut(w io.Writer, rows []gridRow) gridText {
	t := gridText{w: w, nameWidth: len("total untried")}
	var upper, lower []string
	room := gridWidth
	for _, name := range g.Columns {
		name = tty.Line(name)
		cut := strings.IndexByte(name, '-') + 1
		upper = append(upper, name[:cut])
		lower = append(lower, name[cut:])
		width := 1 + max(cut, len(name)-cut, len(strconv.Itoa(len(g.Rows))))
		t.widths = append(t.widths, width)
		room -= width
	}
	t.headers = [][]string{upper, lower}
	if strings.Join(upper, "") == "" {
		t.headers = t.headers[1:]
	}
	folder := g.commonFolder()
	for _, r := range rows {
		name := endOf(tty.Line(strings.TrimPrefix(r.Name, folder)), max(room, t.nameWidth))
		t.names = append(t.names, name)
		t.nameWidth = max(t.nameWidth, utf8.RuneCountInString(name))
	}
	return t
}

// commonFolder returns the folder that all rows are below, with its slash, or "".
func (g grid) commonFolder() string {
	folder := g.Rows[0].Name
	for _, r := range g.Rows {
		for folder != "" && (!strings.HasSuffix(folder, "/") || !strings.HasPrefix(r.Name, folder)) {
			folder = folder[:len(folder)-1]
		}
	}
	return folder
}

// endOf cuts a path at its start, since its end tells it from others.
func endOf(name string, columns int) string {
	letters := []rune(name)
	if len(letters) <= columns {
		return name
	}
	return "…" + string(letters[len(letters)-columns+1:])
}

// line centres each cell in its column.
func (t gridText) line(name string, cells []string, styles []tty.Style) {
	var line strings.Builder
	fmt.Fprintf(&line, "%-*s", t.nameWidth, name)
	for i, cell := range cells {
		spare := t.widths[i] - len(cell)
		if styles != nil {
			cell = tty.PaletteFor(t.w).Paint(styles[i], cell)
		}
		before := (spare + 1) / 2
		line.WriteString(strings.Repeat(" ", before) + cell + strings.Repeat(" ", spare-before))
	}
	fmt.Fprintln(t.w, strings.TrimRight(line.String(), " "))
}

func (g grid) markdown(w io.Writer) {
	if len(g.Rows) == 0 {
		return
	}
	fmt.Fprint(w, "\n### Other people's machines\n\n")
	if len(g.Rows) == 1 {
		tableHead(w, "Condition", "Result", "Why")
		for _, c := range g.Rows[0].Cells {
			row(w, codeSpan(c.Name), markdownResult(c), markdown(shorten(c.Reason, 300)))
		}
		return
	}
	titles := []string{""}
	for _, name := range g.Columns {
		titles = append(titles, markdown(name))
	}
	tableHead(w, titles...)
	rows := g.Shown()
	for _, r := range rows[:min(len(rows), maxListed)] {
		cells := []string{codeSpan(r.Name)}
		for _, c := range r.Cells {
			cells = append(cells, markdownResult(c))
		}
		row(w, cells...)
	}
	for _, total := range g.Totals() {
		row(w, append([]string{"Total " + string(total.Result)}, numerals(total.Counts)...)...)
	}
	if rest := len(rows) - maxListed; rest > 0 {
		fmt.Fprintf(w, "\nAnd %s with a break.\n", count(rest, "more "+g.Noun))
	}
	if omitted := g.Omitted(); omitted != "" {
		fmt.Fprintf(w, "\n%s.\n", omitted)
	}
}

func markdownResult(c contract.TriedCondition) string {
	if isBreak(c) {
		return "**breaks**"
	}
	return markdown(string(c.Result))
}
