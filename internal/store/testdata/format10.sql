-- A closed session, and a row for every table that formats 5 to 10 added. It goes on top of format4.sql.
INSERT INTO sessions VALUES ('s2', 'telegram:1001', '', 0, 1, 1767323045000, 0, CAST('{"agent":"codex"}' AS BLOB));
INSERT INTO tokens VALUES ('abc', 'token', 'telegram', '1001', 1767323045000, 0);
INSERT INTO web_chats VALUES ('w1', 'telegram', '1001', '修复', 1767323045000);
INSERT INTO web_messages VALUES (1, 'w1', 'm1', 'message', 1767323045000, 0, CAST('{}' AS BLOB));
INSERT INTO web_files VALUES (1, 1767323045000, x'ff00');
INSERT INTO web_forms VALUES (1, 'note r1', 'deny r1');
INSERT INTO changes VALUES ('s2', 1, 0, 0, CAST('{}' AS BLOB));
INSERT INTO tasks VALUES ('t1', 's2', 's1', 'telegram:1001', 1767323045000, 'done', '', CAST('{}' AS BLOB));
INSERT INTO schedules VALUES ('d1', 'telegram:1001', 'telegram', '1001', '', 's1', 1767323045000, '', '', CAST('{}' AS BLOB));
INSERT INTO drained_workers VALUES ('build');
