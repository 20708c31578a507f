// What an analyst does in Superset, through the API that its pages call, ending on a chart drawn in the browser.
const assert = require('node:assert/strict');
const { chromium } = require('playwright-core');

const [supersetPort, varvePort, screenshot] = process.argv.slice(2);
const site = `http://127.0.0.1:${supersetPort}`;

async function logIn(page) {
  await page.goto(`${site}/login/`);
  await page.fill('#username', 'admin');
  await page.fill('#password', process.env.TOUR_PASSWORD);
  await Promise.all([page.waitForURL('**/welcome/'), page.click('[type=submit]')]);
  const token = await page.inputValue('#csrf_token');
  return async (path, data) => {
    const reply = await page.request.fetch(`${site}/api/v1/${path}`, {
      method: data ? 'POST' : 'GET', data, headers: { 'X-CSRFToken': token }, timeout: 0,
    });
    assert(reply.ok(), `${path}: ${await reply.text()}`);
    return reply.json();
  };
}

async function tour(page) {
  const api = await logIn(page);

  const settings = { database_name: 'Varve', sqlalchemy_uri: `mysql://analyst:${process.env.TOUR_PASSWORD}@127.0.0.1:${varvePort}/demo` };
  await api('database/test_connection/', settings);
  const database = (await api('database/', settings)).id;

  assert((await api(`database/${database}/schemas/`)).result.includes('demo'));
  const tables = await api(`database/${database}/tables/?q=(schema_name:demo)`);
  assert.deepEqual(tables.result.map(table => table.value), ['events']);
  const { columns } = await api(`database/${database}/table_metadata/?schema=demo&name=events`);
  assert.deepEqual(columns.map(column => column.name), ['ts', 'user_id', 'kind', 'country', 'url', 'amount']);
  console.log('Columns:', columns.map(column => `${column.name} ${column.type}`).join(', '));

  const sql = 'SELECT kind, COUNT(*) AS events FROM events GROUP BY kind ORDER BY events DESC';
  const { data: kinds } = await api('sqllab/execute/', { database_id: database, schema: 'demo', sql, runAsync: false });
  assert(kinds.length > 1);
  console.log('SQL Lab:', JSON.stringify(kinds));

  const dataset = (await api('dataset/', { database, schema: 'demo', table_name: 'events' })).id;
  const form = {
    viz_type: 'echarts_timeseries_line', datasource: `${dataset}__table`,
    x_axis: 'ts', time_grain_sqla: 'P1D', metrics: ['count'], groupby: ['kind'],
  };
  const chart = await api('chart/', {
    slice_name: 'Events by day and kind', viz_type: form.viz_type,
    datasource_id: dataset, datasource_type: 'table', params: JSON.stringify(form),
  });
  const [drawn] = await Promise.all([
    page.waitForResponse('**/api/v1/chart/data*'),
    page.goto(`${site}/explore/?slice_id=${chart.id}`),
  ]);
  assert(drawn.ok(), await drawn.text());
  const days = (await drawn.json()).result[0].data;
  for (const { kind, events } of kinds) {
    assert.equal(days.reduce((sum, day) => sum + day[kind], 0), events, `the chart's total for ${kind}`);
  }
  await page.waitForSelector('.chart-container canvas');
  await page.waitForTimeout(3000); // The lines are animated, and nothing signals the end.
  await page.screenshot({ path: screenshot });
  console.log(`Chart: ${days.length} days, in ${screenshot}`);
}

async function main() {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  try {
    const page = await browser.newPage({ viewport: { width: 1400, height: 760 } });
    page.setDefaultTimeout(180_000);
    await page.route(url => url.origin !== site, route => route.abort());
    await tour(page);
  } finally {
    await browser.close();
  }
}

main();
