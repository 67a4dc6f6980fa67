import { type ReactNode, useState } from 'react';
import { call } from '../api';
import { Button } from '../ui/button';
import { Field, TextField } from '../ui/fields';
import { Panel } from '../ui/panel';
import { toast, toastError } from '../ui/toast';

export function LoginForm({ address }: { address: string }): ReactNode {
  const [user, setUser] = useState('');
  const [password, setPassword] = useState('');
  async function save(): Promise<void> {
    const login = [user.trim(), password].map(encodeURIComponent).join(':');
    await call('cluster.login', { url: address.replace('//', `//${login}@`) });
    setPassword('');
    toast('Login saved');
  }
  return (
    <Panel
      title={`Login for ${address}`}
      help="Used when a run starts or resumes. It is kept in a file that only you can read, never in a run's folder."
    >
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          save().catch(toastError);
        }}
      >
        <TextField inline label="User" placeholder="default" value={user} onChange={setUser} />
        <Field inline label="Password">
          {(control) => (
            <input
              {...control}
              className="input"
              type="password"
              value={password}
              onChange={({ target }) => setPassword(target.value)}
            />
          )}
        </Field>
        <Button type="submit" disabled={!password}>
          Save login
        </Button>
      </form>
    </Panel>
  );
}
