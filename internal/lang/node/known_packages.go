package node

import (
	"slices"
	"strings"
)

// knownScopes belong to one publisher each, so no one else can have a name in them.
var knownScopes = strings.Fields(`
	@anthropic-ai @aws-sdk @azure @babel @google @google-cloud @inquirer @langchain @mermaid-js @modelcontextprotocol
	@mozilla @notionhq @octokit @playwright @prisma @puppeteer @resvg @sentry @slack @supabase @xmldom`)

// knownPackages are widely used packages of the public registry.
var knownPackages = strings.Fields(`
	acorn adm-zip ajv ajv-formats ansi-colors archiver axe-core axios bcryptjs beautiful-mermaid better-sqlite3
	body-parser boxen canvas chalk chart.js cheerio chokidar cli-table3 colors commander cors cross-spawn csv csv-parse
	csv-parser csv-stringify d3 date-fns dayjs debug diff discord.js docx docxtemplater dompurify dotenv echarts ejs
	esbuild escape-html ethers exceljs execa express fast-glob fast-xml-parser fastify fflate fluent-ffmpeg form-data
	fs-extra glob globby googleapis got graphql gray-matter handlebars highlight.js hono html-to-text htmlparser2
	iconv-lite ignore ini inquirer ioredis is-even is-number is-odd jimp joi jose js-yaml jsdom json5 jsonwebtoken jszip
	katex kleur left-pad lighthouse linkedom lodash lodash-es luxon mammoth markdown-it marked mathjs mermaid micromatch
	mime mime-types minimatch minimist mkdirp moment mongodb mongoose ms mustache mysql2 nanoid node-fetch
	node-html-parser nodemailer nunjucks open openai ora p-limit papaparse parse5 pdf-lib pdf-parse pdfjs-dist pdfkit pg
	picocolors picomatch pino pixelmatch pizzip playwright playwright-core pluralize pngjs postcss pptxgenjs prettier
	prompts puppeteer puppeteer-core qrcode qs ramda react react-dom react-icons redis remark rimraf rss-parser rxjs
	sanitize-html semver sharp shelljs simple-git slugify smol-toml sqlite3 strip-ansi stripe svgo tar tesseract.js
	three toml ts-morph turndown twilio typescript underscore undici unified uuid validator viem winston ws xlsx xml2js
	yaml yargs zod zx`)

func isWellKnown(name string) bool {
	scope, _, _ := strings.Cut(name, "/")
	return slices.Contains(knownPackages, name) || slices.Contains(knownScopes, scope)
}
