<?php
// PHP runs this before every script of the test command. It asks PHPUnit or Pest for a JUnit
// report, in a record like those of running/shims/, and leaves any other script alone.

(static function () {
    $journals = getenv('KEYSTONE_RUN_JOURNALS');
    $arguments = ($_SERVER['argv'] ?? []) ?: [''];
    $starts = preg_match('/^(pest|paratest|phpunit)(-[\d.]+)?(\.phar)?$/', basename($arguments[0]), $program);
    $runsNothing = '/^(-h|--(help|version|init|list-|atleast-|check-|generate-conf|migrate-|warm-))/';
    if (!$journals || !$starts || preg_grep($runsNothing, $arguments)) {
        return;
    }
    $runner = $program[1] === 'pest' ? 'pest' : 'phpunit';
    $record = dirname($journals) . "/watch/records/$runner." . uniqid(getmypid() . '-');
    if (!@mkdir($record, 0700, true)) {
        return;
    }
    file_put_contents("$record/folder", getcwd());

    // The tests see the project's own environment. What they start may well be meant to fail.
    $own = ['KEYSTONE_RUN_JOURNALS' => '', 'KEYSTONE_RUN_ADDED' => ''];
    foreach (array_filter(explode("\n", getenv('KEYSTONE_RUN_ADDED') ?: '')) as $added) {
        list($name, $between, $entry) = explode('|', $added, 3);
        $value = $between . ($own[$name] ?? getenv($name)) . $between;
        $own[$name] = (string) substr(str_replace($between . $entry . $between, $between, $value), 1, -1);
    }
    foreach ($own as $name => $value) {
        putenv($value === '' ? $name : "$name=$value");
        unset($_ENV[$name], $_SERVER[$name]);
        if ($value !== '') {
            $_ENV[$name] = $_SERVER[$name] = $value;
        }
    }

    // There can be only one report, so the project's own becomes a copy of ours.
    $line = implode("\0", $arguments);
    $settings = preg_match('/\0(?:-c|--configuration)[\0=]([^\0]+)/', $line, $given) ? $given[1] : '.';
    $names = [$settings, "$settings/phpunit.xml", "$settings/phpunit.dist.xml", "$settings/phpunit.xml.dist"];
    $settings = current(array_filter($names, 'is_file'));
    $xml = $settings ? preg_replace('/<!--.*?-->/s', '', file_get_contents($settings)) : '';
    $option = '/\0--log-junit[\0=]([^\0]+)/';
    $theirs = null;
    if (preg_match($option, $line, $given)) {
        $theirs = $given[1][0] === '/' ? $given[1] : getcwd() . "/$given[1]";
    } elseif (preg_match('/<(?:junit\s+outputFile|log\s+type="junit"\s+target)="([^"]+)"/', $xml, $given)) {
        $theirs = $given[1][0] === '/' ? $given[1] : dirname(realpath($settings)) . "/$given[1]";
    }
    $arguments = explode("\0", preg_replace($option, '', $line));
    array_splice($arguments, 1, 0, ['--log-junit', "$record/report.xml"]);
    $GLOBALS['argv'] = $_SERVER['argv'] = $arguments;
    $GLOBALS['argc'] = $_SERVER['argc'] = count($arguments);

    $process = getmypid();
    register_shutdown_function(static function () use ($record, $theirs, $process) {
        if (getmypid() !== $process) {
            return; // a test forked
        }
        $error = error_get_last();
        if ($error && $error['type'] & (E_ERROR | E_PARSE | E_COMPILE_ERROR | E_CORE_ERROR)) {
            file_put_contents("$record/fatal", "$error[file]\n$error[line]\n$error[message]");
        }
        if ($theirs && is_file("$record/report.xml")) {
            @mkdir(dirname($theirs), 0777, true);
            @copy("$record/report.xml", $theirs);
        }
        file_put_contents("$record/status", '0'); // PHP does not tell the real one
    });
})();
