// Runs text and prepared statements through Node's mysql2.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const mysql = require('mysql2/promise');

async function main(port, certificate) {
  const connection = await mysql.createConnection({
    host: '127.0.0.1', port, user: 'app', password: 'secret', database: 'shop',
    dateStrings: true, multipleStatements: true, ssl: certificate ? { ca: fs.readFileSync(certificate) } : undefined,
  });
  const [[tls]] = await connection.query("SHOW STATUS LIKE 'Ssl_version'");
  assert.equal(Boolean(tls.Value), Boolean(certificate));

  const sql = 'SELECT * FROM orders WHERE id >= ? AND ts < ? ORDER BY id LIMIT ?';
  const values = [1, new Date(2032, 0, 1), 1];
  const [prepared] = await connection.execute(sql, values);
  const [text] = await connection.query(sql, values);
  assert.deepEqual(prepared, text);

  const bytes = Buffer.from([0, 255, 39]);
  const [echo] = await connection.execute('SELECT ? AS bytes, ? AS nothing, ? AS number', [bytes, null, 1.5]);
  assert.deepEqual(echo, [{ bytes, nothing: null, number: 1.5 }]);

  const [chain] = await connection.query('SET @a = 2; SELECT @a AS a');
  assert.deepEqual(chain[1], [{ a: 2 }]);
  await connection.changeUser({ user: 'app', password: 'secret', database: 'shop' });
  assert.deepEqual((await connection.execute('SELECT @a AS a'))[0], [{ a: null }]);
  await assert.rejects(connection.execute('SELECT * FROM missing'), { errno: 1146 });
  await connection.end();
  console.log(JSON.stringify(prepared));
}

main(Number(process.argv[2]), process.argv[3]);
